import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configuration } from '#config';
import type { Command, CommandResult, EngineCommandOptions, EngineOptions, TaskContext } from '#core';
import type { WorkspacePaths } from '#disk';
import { type Host, optionsForHost } from './host';

/** Past this, a diagnosis makes do with the start and the end that the engine keeps in memory. */
const MOST_BYTES_READ = 64 * 2 ** 20;

/**
 * For a run that only checks. It has the engine's logs and retention, but a history of its own, so that it
 * is never what `knack rollback` takes for the latest run, and pushes out no run that could be undone.
 */
export function checkingOptions(place: WorkspacePaths, host: Host): EngineOptions {
  const options = optionsForHost(place, configuration().readConfig(place.workspace), host);
  return { ...options, stateDir: join(place.stateDir, 'checks'), rollback: false };
}

/** Runs a command of a checking run, as a child of whichever run we are in: that one may hold the tree. */
export function runCheck(context: TaskContext, command: Command, options: EngineCommandOptions = {}) {
  return context.run(command, {
    ...options,
    env: { ...options.env, KNACK_RUN_ID: process.env.KNACK_RUN_ID },
  });
}

/** All that a command printed, scrubbed, from the log of a task that ran nothing else. */
export function wholeOutput(result: CommandResult, logFile: string | undefined): string {
  const size = logFile ? statSync(logFile, { throwIfNoEntry: false })?.size : undefined;
  if (!logFile || size === undefined || size > MOST_BYTES_READ) return result.output;
  const logged = readFileSync(logFile, 'utf8').slice(`$ ${result.command}\n`.length);
  // A log that could not be written to its end is the shorter.
  return logged.length < result.output.length && !result.truncated ? result.output : logged;
}
