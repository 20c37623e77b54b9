import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dotenvOf, INHERITED_DOTENV, OUTER_NX_ENV, startNx } from '#checks';
import { type CommandResult, type Environment, inScratch, succeeded, type TaskContext } from '#core';
import { groupBy, outputFolder, readCacheBusters, readJsonLines } from '#disk';
import type { PreparedProject } from '#work';
import { asText } from '#workflow';

/** Tells a cached target's executor that a miss must do nothing but add its task's project to the file that this names. */
export const PROBE = 'KNACK_CACHED_ONLY';

export function outputOf({ projectRun, prepared }: PreparedProject, file = ''): string {
  return join(
    prepared.place.workspace,
    outputFolder(projectRun.job.folder, projectRun.cache?.target ?? ''),
    file,
  );
}

/**
 * Has Nx run or replay the cached targets of some projects: one `run-many` for all that share their flags.
 * Afterwards a project's output folder exists only if its target passed. Gives Nx's last failure.
 */
export async function runCachedTargets(
  projects: PreparedProject[],
  context: TaskContext,
  { args = [], env, graphAt }: { args?: string[]; env?: Environment; graphAt?: number },
): Promise<CommandResult | undefined> {
  for (const project of projects) rmSync(outputOf(project), { recursive: true, force: true });
  const batches = groupBy(projects, (project) => JSON.stringify([flagsOf(project), ownDotenvOf(project)]));
  let failure;
  for (const batch of batches.values()) {
    const [first] = batch;
    const { place } = first.prepared;
    const { workspace } = place;
    const projects = batch.map(({ projectRun }) => projectRun.job.project).join(',');
    const words = ['run-many', `--projects=${projects}`, '--batch', ...args, ...flagsOf(first)];
    const base = batch.map(({ prepared }) => prepared.job.base).find(Boolean);
    const own = { ...(base && { NX_BASE: base }), ...ownDotenvOf(first), ...readCacheBusters(place), ...env };
    // Its work may be done though it fails, and only the journals can tell.
    const site = { workspace, context, env: own, keys: 'all', graphAt } as const;
    const result = await startNx(words, site, { once: true });
    context.signal.throwIfAborted();
    if (!succeeded(result)) failure = result;
  }
  return failure;
}

/** Replays what the cache has, and runs no task. Gives what Nx printed for those that it could not even ask about. */
export function probeCache(projects: PreparedProject[], context: TaskContext) {
  return inScratch(async (folder) => {
    const misses = join(folder, 'misses');
    const env = {
      ...OUTER_NX_ENV,
      [PROBE]: misses,
      NX_DAEMON: 'false',
      // Nx would take a target that asks about itself for a loop.
      NX_INVOCATION_ANCESTOR_PIDS: undefined,
      NX_INVOCATION_ROOT_PID: undefined,
    };
    const failure = await runCachedTargets(projects, context, { env });
    const missed = readJsonLines<{ project: string }>(misses, 1).map(({ project }) => project);
    const unasked = projects.filter(
      (one) => !hasOutput(one) && !missed.includes(one.projectRun.job.project ?? ''),
    );
    return new Map(unasked.map((project) => [project, failure?.output]));
  });
}

export function hasOutput(project: PreparedProject): boolean {
  return existsSync(outputOf(project, 'run.json'));
}

/** What the user's target has from `.env` files and its cached twin would not, such as from `.env.agent-workflow`. */
function ownDotenvOf({ projectRun, prepared }: PreparedProject): Environment {
  const { cache, job } = projectRun;
  if (!cache || cache.flags) return {};
  const twins = dotenvOf(prepared.place.workspace, { folder: job.folder, target: cache.target });
  const own = Object.entries(prepared.dotenv).filter(([name, value]) => twins[name] !== value);
  return own.length > 0
    ? { ...Object.fromEntries(own), [INHERITED_DOTENV]: own.map(([name]) => name).join() }
    : {};
}

/** Flags are part of Nx's hash, so they take one form: sorted, and without the inputs that have their default. */
function flagsOf({ projectRun, prepared }: PreparedProject): string[] {
  const { cache, job } = projectRun;
  const specs = prepared.definition.settings.inputs ?? {};
  const inputs = Object.entries(prepared.inputs).filter(
    ([name, value]) => asText(value) !== asText(specs[name]?.default) || specs[name]?.default === undefined,
  );
  const own = [
    ...inputs.map(([name, value]) => `--input=${name}=${asText(value)}`).sort(),
    ...(job.instincts === false ? ['--instincts=false'] : []),
    ...(job.agent ? [`--agent=${job.agent}`] : []),
  ];
  return [`--targets=${cache?.target}`, ...(cache?.flags ?? own)];
}
