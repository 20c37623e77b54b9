import { constants } from 'node:os';
import { type Command, type CommandResult, type EngineTask, startRun } from '#core';
import type { Run } from '#diagnose';
import { locate, Refusal } from '#disk';
import { checkingOptions, runCheck } from './logged';

interface Executed extends Run {
  /** As a shell would give it: 127 if there is no such program, and 128 plus the number of a fatal signal. */
  exitCode: number;
  log?: string;
}

/** Runs one command in a folder, and keeps all that it prints in a scrubbed log. */
export async function execLogged(command: Command, cwd: string, signal: AbortSignal): Promise<Executed> {
  let result: CommandResult | undefined;
  const task: EngineTask = {
    id: 'output',
    execute: async (context) =>
      void (result = await runCheck(context, command, { reject: false, keys: 'all' })),
  };
  // The command is the user's own, so it keeps the keys, and whatever an Nx around us has put in the environment.
  const host = { signal, onEvent() {}, onWait() {} };
  const options = { ...checkingOptions(locate(cwd), host), cwd, env: undefined };
  const run = await startRun({ name: 'exec', tasks: [task] }, options);
  if (!result) throw new Refusal(`The command did not run: ${run.error?.message}.`);
  const log = run.tasks[0]?.logFile;
  const output = result.startError ?? result.output;
  return { command: result.command, exitCode: exitCodeOf(result), output, log };
}

function exitCodeOf({ exitCode, signal, startError }: CommandResult): number {
  if (startError) return startError.endsWith('was not found') ? 127 : 126;
  return exitCode ?? 128 + (constants.signals[signal as NodeJS.Signals] ?? 0);
}
