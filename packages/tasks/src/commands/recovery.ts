import { CommandError, type EngineCommandOptions, type TaskContext } from '#core';
import { plainText } from '#diagnose';
import { nxCommand, nxProgram } from './nx';

/** A cure for one cause of failure. */
export interface Remedy {
  when: RegExp;
  /** For the log. */
  name: string;
  apply(): Promise<unknown>;
}

// Nx's own words, at the start of a line, so that a test which merely prints them is not mistaken.
const BROKEN_DAEMON =
  /^\s*(NX\s+|Error: )?(Daemon process terminated and closed the connection|Failed to start or connect to the Nx Daemon|Unable to connect to the daemon|The daemon timed out)/m;
const BROKEN_CACHE =
  /^\s*NX\s+.*(database disk image is malformed|file is not a database|Unrecognized Cache Artifacts|Invalid Cache Directory|SqliteFailure|Unable to create db)/m;

/** Runs a command, and after a failure with a known cause applies its remedy, once, and runs it again. */
export async function runWithRecovery<T>(
  run: () => Promise<T>,
  own: readonly Remedy[],
  { context, workspace }: { context: TaskContext; workspace: string },
): Promise<T> {
  const remedies = new Set([...own, ...nxRemedies(context, workspace)]);
  for (;;) {
    try {
      return await run();
    } catch (error) {
      const output =
        error instanceof CommandError && !error.result.cutOff ? plainText(error.result.output) : undefined;
      const remedy = output === undefined ? undefined : [...remedies].find(({ when }) => when.test(output));
      if (!remedy) throw error;
      remedies.delete(remedy);
      context.logger.warn(
        `Task "${context.taskId}" failed for a known cause, and runs again after: ${remedy.name}`,
      );
      await remedy.apply();
    }
  }
}

function nxRemedies(context: TaskContext, workspace: string): Remedy[] {
  const apply = () => {
    const installed = nxProgram(workspace) !== undefined;
    const { command, options } = nxCommand(workspace, ['reset']);
    // If the reset fails, the second run shows the real fault.
    const quiet: EngineCommandOptions = { ...options, reject: false };
    return context.run(installed ? command : ['nx', 'reset'], quiet);
  };
  return [
    { when: new RegExp(`${BROKEN_DAEMON.source}|${BROKEN_CACHE.source}`, 'm'), name: 'nx reset', apply },
  ];
}
