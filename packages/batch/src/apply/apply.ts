import { relative } from 'node:path';
import { type Host, maxBytesOf } from '#checks';
import { configuration } from '#config';
import {
  applyChanges,
  type Edits,
  type EngineContext,
  type EngineOptions,
  type EngineTask,
  type EngineWorkflow,
  extendContext,
  listFiles,
  mergeEdits,
  readRun,
  recallSecrets,
  requireRun,
  type RunResult,
  startRun,
  type StoredRun,
  type TaskContext,
  treeOf,
} from '#core';
import { updateCacheState, type WorkspacePaths } from '#disk';
import {
  addPass,
  type ApplyOrigin,
  type EditSource,
  engineOptions,
  gatherSaid,
  Passes,
  readSaid,
  readSource,
} from '#work';
import { compileFinalChecks, explainWith, isTreeCheck, itemChecksOf, type PreparedJob } from '#workflow';
import { decisionTasks } from '../decisions/tasks';
import { deriveAgain, splitDerived } from './derived';

interface Application {
  place: WorkspacePaths;
  origin: ApplyOrigin;
  /** The job of `origin`, whose checks the edits must pass. */
  prepared?: PreparedJob;
  rollback?: boolean;
}

/** Puts edits into the tree, as a run of its own: approved if need be, journaled, checked and reversible. */
export async function runApply(application: Application, host: Host): Promise<RunResult> {
  const { workflow, options } = applyFor(application, host);
  return rememberPass(application, await startRun(workflow, options));
}

export function applyFor(
  { place, origin, prepared: job, rollback }: Application,
  host: Host,
): { workflow: EngineWorkflow; options: EngineOptions } {
  const prepared = job && { ...job, foreign: origin.foreign };
  const config = prepared?.config ?? configuration().readConfig(place.workspace);
  const source: Edits & { about?: unknown } = readSource(place, origin.source);
  const { edits, derived } = splitDerived(source, origin, prepared);
  const count = listFiles(edits.changes).length;
  const files = `${count} file${count === 1 ? '' : 's'}`;
  const decision = origin.decision && decisionTasks(origin.decision, place, config);
  const question = ({ results }: TaskContext) =>
    origin.decision
      ? `This needs a decision: ${origin.decision.reasons.join('; ')}. Its draft is ${relative(place.workspace, String(results.adr?.outputs.draft))}`
      : `Apply the edits to ${files}?`;
  const approval: EngineTask[] = [
    ...(decision ? [decision.draft] : []),
    ...(origin.approve && (count > 0 || decision)
      ? [{ id: 'approve', type: 'approve', needs: decision ? ['adr'] : [], approval: question, execute() {} }]
      : []),
  ];
  const apply: EngineTask = {
    id: 'apply',
    description: files,
    needs: approval.map(({ id }) => id),
    fingerprint: 'apply',
    async execute(context) {
      const tree = treeOf(place);
      recallSecrets(tree, source);
      applyChanges(tree, origin.overlaps ? mergeEdits(tree, edits, origin.overlaps) : edits);
      await deriveAgain(derived, { place, origin, prepared }, config, context);
      const maker = 'run' in origin.source ? readRun(place.stateDir, origin.source.run) : undefined;
      if (!prepared && maker?.state.error) context.logger.warn(describeUnchecked(maker));
      const said = maker ? gatherSaid(maker) : readSaid(source.about);
      for (const note of said.notes ?? []) context.logger.warn(note);
      return { outputs: { ...said } };
    },
  };
  const checks = prepared ? checksFor(prepared, origin) : [];
  const itemChecks = prepared ? itemChecksFor(prepared, origin, checks.at(-1) ?? apply) : [];
  // Only the patch's own paths are ever taken back, so that people can type while the checks run.
  const paths = edits.changes.map(({ path }) => ({ base: path, exact: true }));
  const record = decision
    ? [{ ...decision.record, needs: [apply, ...checks, ...itemChecks].map(({ id }) => id) }]
    : [];
  return {
    workflow: {
      name: origin.name,
      tasks: [...approval, apply, ...checks, ...itemChecks, ...record],
      explain: explainWith(checks),
    },
    options: {
      ...engineOptions(place, config, host, prepared?.dotenv),
      cwd: prepared?.folder ?? place.workspace,
      inputs: prepared?.inputs,
      guard: {
        writes: decision ? [...paths, decision.writes] : paths,
        ignoredGlobs: paths,
        applies: true,
        maxBytes: maxBytesOf(config),
      },
      rollback,
      origin,
    },
  };
}

function describeUnchecked({ state }: StoredRun): string {
  const outputs = Object.values(state.results).map((result) => result.outputs);
  if (outputs.some(({ offerPasses }) => offerPasses))
    return `The checks passed with these edits in run ${state.header.runId}, and have not run again.`;
  const isFailing = outputs.some(({ left }) => Array.isArray(left) && left.length > 0);
  return `These edits are from a run that failed${isFailing ? ', with the checks still failing' : ''}, and no check has run on them now.`;
}

/** They are skipped if this machine has seen them pass on this very tree, in place. */
function checksFor(prepared: PreparedJob, { deferral, source }: ApplyOrigin): EngineTask[] {
  const { place } = prepared;
  const checks = compileFinalChecks(prepared, ['apply'], {
    results: readResults(place, source) ?? {},
    isDue: (check) => !deferral || !isTreeCheck(check),
  });
  let passes: Passes | undefined;
  const hasPassed = ({ tree }: EngineContext) => {
    passes ??= new Passes(place, { trustedSince: startOfCommand(place, source) });
    return !!tree && passes.holds(prepared, tree.atFirstCheck());
  };
  for (const check of checks) {
    const { condition } = check;
    check.condition = (context) => !hasPassed(context) && (condition?.(context) ?? true);
  }
  return checks;
}

/** Only the run that did the work knows which items of a `foreach` were kept. */
function itemChecksFor(prepared: PreparedJob, { source }: ApplyOrigin, after: EngineTask): EngineTask[] {
  const results = readResults(prepared.place, source);
  if (!results) return [];
  return itemChecksOf(prepared, [after.id]).map((check) => ({
    ...check,
    execute: (context) => check.execute(extendContext(context, { results })),
  }));
}

function readResults({ stateDir }: WorkspacePaths, source: EditSource): TaskContext['results'] | undefined {
  return 'run' in source ? readRun(stateDir, source.run)?.state.results : undefined;
}

/** When the work began, if this same process waited for it, and so did not stop for an approval in between. */
function startOfCommand({ stateDir }: WorkspacePaths, source: EditSource): number {
  const startedAt = 'run' in source ? readRun(stateDir, source.run)?.state.startedAt : undefined;
  return startedAt !== undefined && startedAt >= performance.timeOrigin ? startedAt : Infinity;
}

/** Notes that the checks pass on this tree, if they all ran. */
export function rememberPass({ place, origin, prepared }: Application, result: RunResult): RunResult {
  const checked = result.tasks.some(({ role, status }) => role === 'check' && status === 'succeeded');
  if (!prepared || origin.deferral || !checked || result.status !== 'succeeded') return result;
  const { passedOn } = requireRun(place.stateDir, result.runId).state;
  if (passedOn) updateCacheState(place, (state) => addPass(state, prepared, treeOf(place).load(passedOn)));
  return result;
}
