import { randomUUID } from 'node:crypto';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { reportTaskResults } from '#stages';

/**
 * An input of every pipeline, and new for each command that may ask for fixes or other targets. Nx caches
 * a target in all its configurations or in none, so this is how `fix` is never replayed.
 */
export const ONCE = 'KNACK_PIPELINE_ONCE';
/** The command's `--parallel`, which Nx does not tell an executor. */
export const PARALLEL = 'KNACK_NX_PARALLEL';
/** Set under `run-many` and `affected`, which hide the output of tasks that passed. */
export const MANY = 'KNACK_NX_MANY';

export function describeCommandToPipelines(argv: readonly string[]): void {
  const unusual = argv.some((arg) => /(^|[:=]|^--|^-c)fix(=true)?$|^--use\b/.test(arg));
  process.env[ONCE] = unusual ? randomUUID() : '';
  process.env[MANY] = ['run-many', 'affected'].includes(argv[2] ?? '') ? 'true' : '';
  const parallel = /(?:^| )--parallel[= ](\d+|false)(?: |$)/.exec(argv.join(' '))?.[1];
  process.env[PARALLEL] = parallel === 'false' ? '1' : (parallel ?? '');
}

/** Tells a pipeline that started this Nx command how each task ended. */
export function tellPipeline({ workspaceRoot, argv = [], taskResults }: PostTasksExecutionContext): void {
  const results = () =>
    Object.values(taskResults)
      .filter(({ status }) => status !== 'skipped')
      .map(({ task, status, code, terminalOutput }) => ({
        project: task.target.project,
        target: task.target.target,
        passed: code === 0 && (status === 'success' || status.includes('cache')),
        cached: status.includes('cache'),
        exitCode: code,
        durationMs: (task.endTime ?? 0) - (task.startTime ?? task.endTime ?? 0),
        output: terminalOutput ?? '',
      }));
  reportTaskResults(workspaceRoot, argv.slice(2), results);
}
