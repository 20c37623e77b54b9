// The checks of many members, run once all their patches are in the tree.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { appliesChanges, judgeTarget, runTargets } from '#checks';
import { withoutKeys } from '#config';
import { extendContext, type StoredRun, type TaskContext } from '#core';
import { checkVersion, replaceFile, unlessMissing } from '#disk';
import { type CheckEntry, outermostLevel, pathWithTools, type PreparedJob, roundOf } from '#workflow';
import type { PreparedProject } from '../propose/produce';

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
export async function failingAmong(projects: PreparedProject[], deferral: Deferral, context: TaskContext) {
  const failing = new Map<PreparedProject, { check: string; digest: string }>();
  for (const project of projects) {
    const { prepared } = project;
    const checks = deferredChecks(prepared, deferral).filter(
      (one) => plainTargetsOf(one, prepared).length === 0,
    );
    const { results } = await roundOf(checks, outermostLevel(prepared), contextOf(prepared, context)).run();
    context.signal.throwIfAborted();
    const failure = results.find(({ passed }) => !passed);
    if (failure) failing.set(project, { check: failure.name, digest: failure.digest });
  }

  const asked = projects.flatMap((project) => {
    const { prepared, projectRun } = project;
    const targets = deferredChecks(prepared, deferral).flatMap((check) => plainTargetsOf(check, prepared));
    return [...new Set(targets)].map((target) => ({
      candidate: project,
      ref: { project: projectRun.job.project, target },
    }));
  });
  if (!asked[0]) return failing;
  const { place, config } = asked[0].candidate.prepared;
  const { workspace } = place;
  const site = {
    workspace,
    context,
    env: { ...withoutKeys(config), ...pathWithTools([workspace], context.env) },
  };
  const refs = asked.map(({ ref }) => ref);
  const results = await runTargets(refs, site, appliesChanges(workspace) ? [] : ['--skip-sync']);
  context.signal.throwIfAborted();
  for (const [index, result] of results.entries()) {
    const { candidate } = asked[index] as (typeof asked)[number];
    if (result.status === 'passed' || failing.has(candidate)) continue;
    // Each of these targets was there before the edits.
    const digest =
      result.status === 'absent'
        ? 'The project no longer has this target.'
        : judgeTarget(result, site).digest;
    failing.set(candidate, { check: `nx ${result.ref.target}`, digest });
  }
  return failing;
}

/** The invocation's context, as one member's own run would have it. */
function contextOf({ folder, dotenv }: PreparedJob, context: TaskContext): TaskContext {
  const run: TaskContext['run'] = (command, options = {}) =>
    context.run(command, { ...options, env: { ...dotenv, ...options.env } });
  return extendContext(context, { cwd: folder, env: { ...context.env, ...dotenv }, run });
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
