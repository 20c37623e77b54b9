import { randomUUID } from 'node:crypto';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { reportTaskResults } from '#checks';
import { scrubberFor } from '#core';
import { noteDotenv, plainText } from '#diagnose';
import { BASE, MANY, ONCE, PARALLEL } from '../../inference/variables';

export function describeCommandToPipelines(argv: readonly string[]): void {
  const unusual = argv.some((arg) => /(^|[:=]|^--|^-c)fix(=true)?$|^--use\b/.test(arg));
  process.env[ONCE] = unusual ? randomUUID() : '';
  process.env[MANY] = ['run-many', 'affected'].includes(argv[2] ?? '') ? 'true' : '';
  process.env[BASE] = /(?:^| )--base[= ](\S+)/.exec(argv.join(' '))?.[1] ?? '';
  const parallel = /(?:^| )--parallel[= ](\d+|false)(?: |$)/.exec(argv.join(' '))?.[1];
  process.env[PARALLEL] = parallel === 'false' ? '1' : (parallel ?? '');
}

/** Tells a pipeline that started this Nx command how each task ended. */
export function tellPipeline({ workspaceRoot, argv = [], taskResults }: PostTasksExecutionContext): void {
  const results = () => {
    noteDotenv(workspaceRoot);
    const { text } = scrubberFor(process.env, {});
    return Object.values(taskResults)
      .filter(({ status }) => status !== 'skipped')
      .map(({ task, status, code, terminalOutput }) => ({
        project: task.target.project,
        target: task.target.target,
        configuration: task.target.configuration,
        passed: code === 0 && (status === 'success' || status.includes('cache')),
        cached: status.includes('cache'),
        exitCode: code,
        durationMs: (task.endTime ?? 0) - (task.startTime ?? task.endTime ?? 0),
        output: text(plainText(terminalOutput ?? '')),
      }));
  };
  reportTaskResults(workspaceRoot, argv.slice(2), results);
}
