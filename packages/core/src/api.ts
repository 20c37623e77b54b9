import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeCommand, sha256, treePath, UsageError } from '#disk';
import type { RunResult } from './journal/result';
import type { Command } from './process/command';
import { loadProcessRuntime } from './process/load-runtime';
import type { EngineOptions, RunOptions, Workflow } from './run/options';
import { loadDiskRuntime } from './start/load-disk-runtime';
import { startRun } from './start/start';
import type { CommandOptions, Task } from './task';

export interface RecoveryOptions extends Omit<RunOptions, 'cwd' | 'snapshot'> {
  stateDir: string;
  /** Default: the latest run in `stateDir`. */
  runId?: string;
}

export interface CommandTaskOptions
  extends Omit<Task, 'execute' | 'rollback'>, Pick<CommandOptions, 'cwd' | 'env' | 'exitCodes'> {
  command: Command;
  /** Compensates. It runs if the command succeeded, or was cut off before it could clean up. */
  undo?: Command;
}

/** A failed task is a result. This throws only if the run cannot start or cannot be recorded. */
export async function runWorkflow(
  workflow: Workflow,
  { snapshot, ...options }: RunOptions = {},
): Promise<RunResult> {
  return startRun(workflow, { ...options, ...(snapshot && guardFor(snapshot, options)) });
}

/** Goes on with a run that died, or that failed with `rollback: false`. Finished tasks are not repeated. */
export async function resumeWorkflow(workflow: Workflow, options: RecoveryOptions): Promise<RunResult> {
  return loadDiskRuntime().resumeStored(storedRun(options), workflow, options);
}

/** Undoes a run, finished or not. The workflow supplies the `rollback` functions. */
export async function rollbackWorkflow({ tasks }: Workflow, options: RecoveryOptions): Promise<RunResult> {
  return loadDiskRuntime().rollbackStored(storedRun(options), { ...options, tasks });
}

/** A task that runs one command. Its outputs are `stdout`, without the last newline, and `exitCode`. */
export function commandTask({ command, undo, cwd, env, exitCodes, ...task }: CommandTaskOptions): Task {
  return {
    type: 'command',
    description: describeCommand(command),
    fingerprint: sha256(JSON.stringify([command, cwd, env, exitCodes])).slice(0, 16),
    ...task,
    async execute(context) {
      try {
        const { stdout, exitCode } = await context.run(command, { cwd, env, exitCodes });
        return { outputs: { stdout: stdout.replace(/\r?\n$/, ''), exitCode } };
      } catch (error) {
        return { error, rollbackData: wasCutOff(error) || undefined };
      }
    },
    rollback:
      undo === undefined ? undefined : async (context) => void (await context.run(undo, { cwd, env })),
  };
}

/** Runs commands one after another. An entry may be a command, or the options of `commandTask`. */
export function runCommands(
  commands: readonly (Command | (Omit<CommandTaskOptions, 'id'> & { id?: string }))[],
  { name = 'commands', ...options }: RunOptions & { name?: string } = {},
): Promise<RunResult> {
  const tasks: Task[] = [];
  for (const entry of commands) {
    const given = typeof entry === 'object' && 'command' in entry ? entry : { command: entry };
    const needs = tasks.slice(-1).map(({ id }) => id);
    tasks.push(commandTask({ id: `command-${tasks.length + 1}`, needs, ...given }));
  }
  return runWorkflow({ name, tasks }, options);
}

/** Whether a command was ended from outside, and so had no chance to clean up after itself. */
export function wasCutOff(error: unknown): boolean {
  return (
    error instanceof loadProcessRuntime().CommandError &&
    (error.result.cutOff || error.result.signal !== undefined)
  );
}

function guardFor(
  snapshot: NonNullable<RunOptions['snapshot']>,
  { stateDir, cwd = '.' }: RunOptions,
): EngineOptions {
  if (stateDir === undefined)
    throw new UsageError('Snapshots are kept on disk. Give a stateDir with "snapshot".');
  const { root = cwd, writes = ['.'], ignored = [] } = typeof snapshot === 'object' ? snapshot : {};
  const folder = treePath(resolve(root), resolve(cwd));
  if (folder === undefined)
    throw new UsageError(`The snapshot's root, ${root}, does not hold the folder ${cwd}.`);
  const ignoredGlobs = loadDiskRuntime().toPatterns(folder, ignored);
  return {
    root,
    guard: { writes: [...loadDiskRuntime().toPatterns(folder, writes), ...ignoredGlobs], ignoredGlobs },
  };
}

function storedRun({ stateDir, runId = loadDiskRuntime().childIds(stateDir).at(-1) }: RecoveryOptions) {
  if (runId === undefined) throw new UsageError(`There is no run in ${stateDir}.`);
  return loadDiskRuntime().requireRun(realpathSync.native(stateDir), runId);
}
