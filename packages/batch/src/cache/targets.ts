import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dotenvOf, INHERITED_DOTENV, OUTER_NX_ENV, startNx } from '#checks';
import { type CommandResult, type Environment, succeeded, type TaskContext } from '#core';
import { outputFolder, saltsOf } from '#disk';
import { asText } from '#workflow';
import type { Candidate } from '../propose/produce';

/** Tells a cached target's executor that a miss must fail and do nothing. */
export const PROBE = 'KNACK_CACHED_ONLY';

export const MISS = 'Not in the cache.';

/** Nx would take a target that asks about itself for a loop. */
export const PROBE_ENV: Environment = {
  ...OUTER_NX_ENV,
  [PROBE]: '1',
  NX_DAEMON: 'false',
  NX_INVOCATION_ANCESTOR_PIDS: undefined,
  NX_INVOCATION_ROOT_PID: undefined,
};

export function outputOf({ member, prepared }: Candidate, file = ''): string {
  return join(prepared.place.workspace, outputFolder(member.job.folder, member.cache?.target ?? ''), file);
}

/**
 * Has Nx run or replay the cached targets of some members: one `run-many` for all that share their flags.
 * Afterwards a member's output folder exists only if its target passed. Gives Nx's last failure.
 */
export async function runCachedTargets(
  candidates: Candidate[],
  context: TaskContext,
  { args = [], env, graphAt }: { args?: string[]; env?: Environment; graphAt?: number },
): Promise<CommandResult | undefined> {
  const batches = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    rmSync(outputOf(candidate), { recursive: true, force: true });
    const key = JSON.stringify([flagsOf(candidate), ownDotenvOf(candidate)]);
    batches.set(key, [...(batches.get(key) ?? []), candidate]);
  }
  let failure;
  for (const batch of batches.values()) {
    const [first] = batch as [Candidate];
    const { place } = first.prepared;
    const { workspace } = place;
    const projects = batch.map(({ member }) => member.job.project).join(',');
    const words = ['run-many', `--projects=${projects}`, '--batch', ...args, ...flagsOf(first)];
    const own = { ...ownDotenvOf(first), ...saltsOf(place), ...env };
    // Its work may be done though it fails, and only the journals can tell.
    const site = { workspace, context, env: own, graphAt };
    const result = await startNx(words, site, { once: true });
    context.signal.throwIfAborted();
    if (!succeeded(result)) failure = result;
  }
  return failure;
}

export function hasOutput(candidate: Candidate): boolean {
  return existsSync(outputOf(candidate, 'run.json'));
}

/** What the user's target has from `.env` files and its cached twin would not, such as from `.env.agent-workflow`. */
function ownDotenvOf({ member, prepared }: Candidate): Environment {
  const { cache, job } = member;
  if (!cache || cache.flags) return {};
  const twins = dotenvOf(prepared.place.workspace, { folder: job.folder, target: cache.target });
  const own = Object.entries(prepared.dotenv).filter(([name, value]) => twins[name] !== value);
  return own.length > 0
    ? { ...Object.fromEntries(own), [INHERITED_DOTENV]: own.map(([name]) => name).join() }
    : {};
}

/** Flags are part of Nx's hash, so they take one form: sorted, and without the inputs that have their default. */
function flagsOf({ member, prepared }: Candidate): string[] {
  const { cache, job } = member;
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
