import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CommandError, type Environment, saltsOf, type TaskContext } from '#core';
import { nxCommand, OUTER_NX_ENV } from '../commands/nx';
import { runWithRecovery } from '../commands/recovery';
import { asText } from '../expression/evaluate';
import { outputFolder } from './output-folder';
import type { Candidate } from './produce';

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
  { args = [], env }: { args?: string[]; env?: Environment },
): Promise<CommandError | undefined> {
  const batches = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    rmSync(outputOf(candidate), { recursive: true, force: true });
    const flags = JSON.stringify(flagsOf(candidate));
    batches.set(flags, [...(batches.get(flags) ?? []), candidate]);
  }
  let failure;
  for (const [flags, batch] of batches) {
    const { place } = (batch[0] as Candidate).prepared;
    const projects = batch.map(({ member }) => member.job.project).join(',');
    const words = [
      'run-many',
      `--projects=${projects}`,
      '--batch',
      ...args,
      ...(JSON.parse(flags) as string[]),
    ];
    const { command, options } = nxCommand(place.workspace, words, { ...saltsOf(place), ...env });
    try {
      await runWithRecovery(() => context.run(command, { ...options, cwd: place.workspace }), [], {
        context,
        workspace: place.workspace,
      });
    } catch (error) {
      if (!(error instanceof CommandError) || context.signal.aborted) throw error;
      failure = error;
    }
  }
  return failure;
}

export function hasOutput(candidate: Candidate): boolean {
  return existsSync(outputOf(candidate, 'run.json'));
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
