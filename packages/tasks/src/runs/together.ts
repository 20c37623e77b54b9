// The checks of many members, run once all their patches are in the tree.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  checkVersion,
  extendContext,
  replaceFile,
  type StoredRun,
  succeeded,
  type TaskContext,
  unlessMissing,
} from '#core';
import { digest, plainText } from '#diagnose';
import { withoutKeys } from '../agents/choose';
import { nxCommand } from '../commands/nx';
import { pathWithTools } from '../compile/frame';
import { outermostLevel } from '../compile/graph';
import { runnable } from '../compile/task';
import type { PreparedJob } from '../job';
import type { CheckEntry } from '../workflow/definition';
import type { Candidate } from './produce';

const VERSION = 1;
const FILE = 'checked.json';

/** Which checks an applying leaves for later: those that one Nx can run for all projects, or all that can wait. */
export type Deferral = 'nx' | 'all';

export function isDeferred(
  check: CheckEntry,
  prepared: PreparedJob,
  deferral: Deferral | undefined,
): boolean {
  return deferral === 'all'
    ? !check.kind.comparative
    : deferral === 'nx' && plainTargetsOf(check, prepared).length > 0;
}

export function deferredChecks(prepared: PreparedJob, deferral: Deferral | undefined): CheckEntry[] {
  return prepared.definition.verify.filter((check) => isDeferred(check, prepared, deferral));
}

/** Gives those whose checks fail, each with what it printed. */
export async function failingAmong(candidates: Candidate[], deferral: Deferral, context: TaskContext) {
  const failing = new Map<Candidate, { check: string; digest: string }>();
  const batches = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const { prepared } = candidate;
    const checks = deferredChecks(prepared, deferral);
    const targets = [...new Set(checks.flatMap((check) => plainTargetsOf(check, prepared)))].sort().join();
    if (targets) batches.set(targets, [...(batches.get(targets) ?? []), candidate]);
    const own = extendContext(context, { cwd: prepared.folder });
    for (const check of checks.filter((one) => plainTargetsOf(one, prepared).length === 0)) {
      const result = failing.has(candidate)
        ? undefined
        : await runnable(check, outermostLevel(prepared), own).run();
      if (result?.passed === false) failing.set(candidate, { check: result.name, digest: result.digest });
    }
  }
  for (const [targets, batch] of batches) {
    const { place, config } = (batch[0] as Candidate).prepared;
    const projects = batch.map(({ member }) => member.job.project).join();
    const env = { ...withoutKeys(config), ...pathWithTools([place.workspace], context.env) };
    const { command, options } = nxCommand(
      place.workspace,
      ['run-many', `--targets=${targets}`, `--projects=${projects}`],
      env,
    );
    const result = await context.run(command, { ...options, cwd: place.workspace, reject: false });
    context.signal.throwIfAborted();
    if (succeeded(result)) continue;
    // Nx lists the tasks that failed. Where it names none of ours, each is in doubt.
    const listed =
      plainText(result.output)
        .split(/Failed tasks:/)
        .slice(1)
        .at(-1) ?? '';
    const named = batch.filter(({ member }) => listed.includes(`- ${member.job.project}:`));
    for (const candidate of named.length > 0 ? named : batch)
      failing.set(candidate, {
        check: `nx ${targets}`,
        digest: digest({ command: result.command, exitCode: result.exitCode, output: result.output }),
      });
  }
  return failing;
}

/** Notes that the checks which an applying left for later have passed. If the note is lost, they run again. */
export function markChecked({ folder }: StoredRun, checks: string[], ms: number): void {
  replaceFile(join(folder, FILE), JSON.stringify({ version: VERSION, checks, ms }), { durable: false });
}

export function checkedOf({ folder }: StoredRun): { checks: string[]; ms: number } | undefined {
  const text = unlessMissing(() => readFileSync(join(folder, FILE), 'utf8'));
  if (!text) return undefined;
  const { version, ...checked } = JSON.parse(text) as { version: number; checks: string[]; ms: number };
  checkVersion(version, VERSION, join(folder, FILE));
  return checked;
}

/** The targets of a check that says nothing but their names. */
function plainTargetsOf({ kind, spec }: CheckEntry, { job, definition }: PreparedJob): string[] {
  const { nx = [], id, before, description, ...rest } = spec as CheckEntry['spec'] & { nx?: string[] };
  const isPlain =
    kind.key === 'nx' &&
    !definition.settings.env &&
    Object.values(rest).every((value) => value === undefined);
  return isPlain && nx.every((target) => job.targets?.includes(target) && !target.includes(',')) ? nx : [];
}
