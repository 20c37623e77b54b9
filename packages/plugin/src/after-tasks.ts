import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PostTasksExecution, PostTasksExecutionContext } from '@nx/devkit';
import { isLive, readRun } from '#core';
import { CONFIG_FILE, locate, messageOf } from '#disk';
import { type Observation, observe } from '#observe';
import { tellPipeline } from './executors/pipeline/hooks';
import { readOptions } from './inference/options';

/** A passing command waits no longer than this for git. */
const PATIENCE_MS = 30;

/** Runs after the tasks of every Nx command. Throwing here would fail a command that may have nothing to do with us. */
export const postTasksExecution: PostTasksExecution = (options, context) => {
  for (const step of [tellPipeline, learnFrom]) {
    try {
      step(context, options);
    } catch (error) {
      console.warn(`nx-knack: ${messageOf(error)}`);
    }
  }
};

function learnFrom({ workspaceRoot, taskResults }: PostTasksExecutionContext, options: unknown): void {
  if (!existsSync(join(workspaceRoot, CONFIG_FILE))) return;
  const place = locate(workspaceRoot, process.env, { quick: true });
  // Under the daemon the variable can outlast the command that brought it.
  const around = process.env.KNACK_RUN_ID && readRun(place.stateDir, process.env.KNACK_RUN_ID);
  if (around && isLive(around)) return;

  const { targetName, pipelineTargetName } = readOptions(options);
  const at = Date.now();
  const events = Object.values(taskResults).flatMap(
    ({ task, status, code, terminalOutput }): Observation[] => {
      const { project, target } = task.target;
      const replayed = status.includes('cache');
      const passed = code === 0 && (replayed || status === 'success');
      // A workflow teaches by its kept repairs, and a pipeline tells of its own failure, stage and all.
      const isOurs = target.startsWith(targetName) || (target === pipelineTargetName && !passed);
      if (isOurs || task.continuous || !(passed || replayed || status === 'failure')) return [];
      return [
        {
          id: `${task.id}@${at.toString(36)}`,
          at,
          source: 'nx',
          kind: 'command',
          command: `nx run ${task.id}`,
          cwd: place.workspace,
          folders: [join(place.workspace, task.projectRoot ?? '')],
          project,
          exitCode: code,
          output: passed ? '' : (terminalOutput ?? ''),
          replayed: replayed || undefined,
          undecided: code > 128 || undefined,
        },
      ];
    },
  );
  observe(place, events, { recall: false, noteGreen: PATIENCE_MS });
}
