// The only place that starts Nx.
import type { CommandResult, EngineCommandOptions, Environment, TaskContext } from '#core';
import { noteDotenv, plainText, readNxOutput } from '#diagnose';
import { describeCommand } from '#disk';
import { haveChangedSince } from '../packages/install';
import { changedSince } from './changed-files';
import { isolationOf, isUnderNx, quickStartOf } from './environment';
import { findNx } from './program';

// Nx's own words, at the start of a line, so that a test which merely prints them is not mistaken.
const BROKEN_DAEMON =
  /^\s*(NX\s+|Error: )?(Daemon process terminated and closed the connection|Failed to start or connect to the Nx Daemon|Unable to connect to the daemon|The daemon timed out)|^\s*(NX\s+|- |Error: ).*Plugin worker lost its daemon connection/m;
const BROKEN_CACHE =
  /^\s*NX\s+.*(database disk image is malformed|file is not a database|Unrecognized Cache Artifacts|Invalid Cache Directory|SqliteFailure|Unable to create db)/m;

/** Where, and for whom, a nested Nx runs. */
export interface NxSite {
  workspace: string;
  context: TaskContext;
  env?: Environment;
  /** For an Nx whose tasks call agents. */
  keys?: 'all';
  /** A time at which an Nx had read the tree for its graph. If nothing has changed since, the start is quicker. */
  graphAt?: number;
  /** Nx is to tell the project from the context's folder. Otherwise it starts at the root, as some plugins need. */
  byFolder?: boolean;
}

/** What to do before a command runs again, and what to run it with. */
interface Recovery {
  name: string;
  env?: Environment;
  apply(): Promise<unknown>;
}

/**
 * Runs Nx, and gives its result whatever the exit code. After a fault of Nx's own it is started once more, unless
 * the tasks have had their turn or `once` is set.
 */
export async function startNx(args: string[], site: NxSite, { once = false } = {}): Promise<CommandResult> {
  const { context } = site;
  const first = await launch(args, site);
  if (first.exitCode === 0 || first.cutOff || once) return first;
  const recovery = recoveryFrom(first.output, site);
  if (!recovery || readNxOutput(first.output).concluded) return first;

  context.logger.warn(
    `Task "${context.taskId}" failed for a known cause, and runs again after: ${recovery.name}`,
  );
  await recovery.apply();
  return launch(args, { ...site, env: { ...site.env, ...recovery.env }, graphAt: undefined });
}

/** `nx reset` stops the daemon and empties the cache, which an Nx above us is still using. */
export function recoveryFrom(printed: string, site: NxSite): Recovery | undefined {
  const output = plainText(printed);
  const lostDaemon = BROKEN_DAEMON.test(output);
  if (isUnderNx(site.context.env)) {
    const name = 'turning the daemon off for it';
    return lostDaemon ? { name, env: { NX_DAEMON: 'false' }, apply: () => Promise.resolve() } : undefined;
  }
  if (!lostDaemon && !BROKEN_CACHE.test(output)) return undefined;
  // If the reset fails, the second run shows the real fault.
  return { name: 'nx reset', apply: () => launch(['reset'], site) };
}

async function launch(args: string[], { workspace, context, env: own, keys, graphAt, byFolder }: NxSite) {
  // A task may have written a `.env` file since the run began.
  noteDotenv(workspace);
  // A daemon restarts when the lockfile changes, and a command that meets it then may fail.
  const daemon = haveChangedSince(workspace, performance.timeOrigin) ? { NX_DAEMON: 'false' } : {};
  const env = { ...context.env, ...own, ...daemon };
  const quick =
    graphAt !== undefined && !haveChangedSince(workspace, graphAt) && quickStartOf(workspace, env);
  const start = quick && changedSince(workspace, graphAt)?.length === 0 ? quick : isolationOf(workspace, env);
  const options: EngineCommandOptions = {
    label: describeCommand(['nx', ...args]),
    cwd: byFolder ? undefined : workspace,
    // Each nested Nx would add a section to the summary of a GitHub job.
    env: {
      GITHUB_STEP_SUMMARY: undefined,
      NX_TUI: 'false',
      NX_DEFAULT_OUTPUT_STYLE: 'static',
      ...start,
      ...own,
      ...daemon,
    },
    keys,
    reject: false,
    keepsAllOutput: true,
  };
  const program = findNx(workspace);
  return context.run([...(program ? [process.execPath, program] : ['nx']), ...args], options);
}
