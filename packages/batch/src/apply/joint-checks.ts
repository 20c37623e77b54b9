// The checks of many projects, run on the user's tree as it stands.
import {
  appliesChanges,
  assignChecks,
  checkWithoutIgnoredEdits,
  describeResults,
  listUnpassed,
  maxBytesOf,
  runTargets,
} from '#checks';
import {
  describeOutputs,
  extendContext,
  type Failure,
  readRun,
  type Settled,
  Settling,
  type TaskContext,
  treeOf,
} from '#core';
import { nameSome } from '#terminal';
import { markChecked, originOf, Passes, type PreparedProject } from '#work';
import { findFailingCheck, itemChecksOf, listTreeChecks, pathWithTools } from '#workflow';
import type { FailedCheck, ProjectFailure } from '../failures/failure';
import { BatchState } from '../state/batch-state';
import { checksOf, plainTargetsOf } from './deferral';

/**
 * Gives those whose checks fail. The others are noted as checked, and their passes are of one and the same tree: if
 * a file changes meanwhile, the checks run again.
 */
export async function checkOnSettledTree(
  batch: BatchState,
  projects: PreparedProject[],
): Promise<Map<PreparedProject, ProjectFailure>> {
  const { place, context } = batch;
  const [first] = projects;
  if (!first) return new Map();
  const tree = treeOf(place);
  const base = tree.snapshot({ maxBytes: maxBytesOf(first.prepared.config) });
  const passes = new Passes(place, { trustedSince: batch.startedAt });
  const due = projects.filter(({ prepared }) => !passes.holds(prepared, base));
  const startedAt = performance.now();
  const settling = new Settling(tree, base);

  let failures = new Map<PreparedProject, ProjectFailure>();
  let snapshot = base;
  let verdict: Settled = { type: 'settled' };
  while (due.length > 0) {
    const round = { from: snapshot, startedAt: Date.now() };
    failures = await findFailures(batch, due);
    snapshot = tree.snapshot({ like: base });
    verdict = settling.judge(round, snapshot);
    if (verdict.type !== 'again' || failures.size > 0) break;
    // A pass from before is of another tree now.
    due.splice(0, Infinity, ...projects);
  }
  if (failures.size === 0 && verdict.type === 'unsettled') {
    const { paths } = verdict;
    return new Map(projects.map((project) => [project, { type: 'tree-unsettled', paths }]));
  }
  if (verdict.type === 'outputs') context.logger.warn(describeOutputs(verdict.paths));
  else if (snapshot.tree !== base.tree) context.logger.warn(describeChangedMeanwhile(settling.changed));

  const passed = projects.filter((project) => !failures.has(project));
  for (const project of passed) noteChecked(batch, project, performance.now() - startedAt);
  const fresh = passed.filter((project) => due.includes(project));
  if (verdict.type === 'settled')
    passes.remember(
      fresh.map(({ prepared }) => prepared),
      snapshot,
    );
  return failures;
}

function describeChangedMeanwhile(paths: string[]): string {
  return `Changed while the checks of all projects ran, and in no project's patch: ${nameSome(paths)}`;
}

function noteChecked(batch: BatchState, project: PreparedProject, ms: number): void {
  batch.checked.add(project.projectRun.id);
  const run = batch.lastRunOf(project);
  const origin = run && originOf(run);
  if (!run || origin?.step !== 'apply' || !origin.deferral) return;
  const names = listTreeChecks(project.prepared.definition).map(({ kind, spec }) => kind.describe(spec));
  markChecked(run, names, ms);
}

async function findFailures(batch: BatchState, projects: PreparedProject[]) {
  const failures = new Map<PreparedProject, ProjectFailure>();
  for (const project of projects) {
    const failure = (await runOwnChecks(batch, project)) ?? (await runItemChecks(batch, project));
    if (failure) failures.set(project, { type: 'check-fails', ...failure });
  }
  const rest = projects.filter((project) => !failures.has(project));
  for (const [project, failure] of await runSharedTargets(rest, batch.context)) {
    failures.set(project, { type: 'check-fails', ...failure });
  }
  return failures;
}

/** The checks that cannot share an Nx with other projects'. */
async function runOwnChecks(batch: BatchState, project: PreparedProject): Promise<FailedCheck | undefined> {
  const { prepared } = project;
  const context = contextOf(batch, project);
  const checks = checksOf(project).filter((check) => plainTargetsOf(check, prepared).length === 0);
  const failure = await findFailingCheck(prepared, context, { isDue: (check) => checks.includes(check) });
  context.signal.throwIfAborted();
  return failure && { check: failure.name, digest: failure.digest };
}

async function runItemChecks(batch: BatchState, project: PreparedProject): Promise<FailedCheck | undefined> {
  const context = contextOf(batch, project);
  for (const { id, execute } of itemChecksOf(project.prepared)) {
    const error = (await execute(context))?.error as Failure | undefined;
    context.signal.throwIfAborted();
    if (error) return { check: id, digest: error.digest ?? error.message };
  }
  return undefined;
}

async function runSharedTargets(projects: PreparedProject[], context: TaskContext) {
  const failures = new Map<PreparedProject, FailedCheck>();
  const asked = projects.flatMap((project) => {
    const targets = checksOf(project).flatMap((check) => plainTargetsOf(check, project.prepared));
    return [...new Set(targets)].map((target) => ({
      project,
      ref: { project: project.projectRun.job.project, target },
    }));
  });
  const [first] = asked;
  if (!first) return failures;

  const { place } = first.project.prepared;
  const { workspace } = place;
  const env = pathWithTools([workspace], context.env);
  const refs = asked.map(({ ref }) => ref);
  const args = appliesChanges(workspace) ? [] : ['--skip-sync'];
  const results = await checkWithoutIgnoredEdits({ workspace, context }, async (moreEnv) => {
    const resultsByTarget = await runTargets(
      refs,
      { workspace, context, env: { ...env, ...moreEnv } },
      { args },
    );
    return assignChecks(
      resultsByTarget,
      refs.map((_, index) => [index]),
    );
  });
  context.signal.throwIfAborted();
  for (const [index, { project, ref }] of asked.entries()) {
    const unpassed = listUnpassed(results.filter(({ checks }) => checks.includes(index)));
    if (unpassed.length > 0 && !failures.has(project))
      failures.set(project, { check: `nx ${ref.target}`, digest: describeResults(unpassed) });
  }
  return failures;
}

/** The invocation's context, as one project's own run would have it. */
function contextOf(batch: BatchState, project: PreparedProject): TaskContext {
  const { context } = batch;
  const { folder, dotenv } = project.prepared;
  const run: TaskContext['run'] = (command, options = {}) =>
    context.run(command, { ...options, env: { ...dotenv, ...options.env } });
  const { from } = project.projectRun;
  const work = from ? readRun(batch.place.stateDir, from) : batch.workOf(project);
  const results = work?.state.results ?? {};
  return extendContext(context, { cwd: folder, env: { ...context.env, ...dotenv }, results, run });
}
