import { join } from 'node:path';
import { configuration } from '#config';
import type { Command, EngineCommandOptions, EngineOptions, TaskContext } from '#core';
import type { WorkspacePaths } from '#disk';
import { type Host, optionsForHost } from './host';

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
  const env = { ...options.env, KNACK_RUN_ID: process.env.KNACK_RUN_ID };
  const forCheck: EngineCommandOptions = { ...options, env, keepsAllOutput: true };
  return context.run(command, forCheck);
}
