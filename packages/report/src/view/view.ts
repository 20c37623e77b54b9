import type { Spent } from '#agents';
import {
  type Edits,
  type Failure,
  type FileChange,
  inGraphOrder,
  isLive,
  listFiles,
  type Metrics,
  readRescue,
  rescuesOf,
  resultOf,
  type RunStatus,
  scrubberFor,
  type StoredRun,
  type TaskReport,
  totals,
  treeOf,
  type TreeRestore,
} from '#core';
import { UsageError } from '#disk';
import type { Remark } from '#repair';
import {
  checkedOf,
  gatherSaid,
  isStoppedRepair,
  type Notes,
  type Origin,
  originOf,
  type ProjectNote,
  readSource,
  runsByProject,
  shortfallOf,
  type Spending,
  spendingOf,
  statusOfProject,
} from '#work';
import { describeMiss } from './cache-miss';

export type TaskView = Omit<TaskReport, 'rollbackData'> & { project?: string };

/**
 * - `undone`: its user has rolled it back.
 * - `offered`: the checks pass with its edits, which a person must accept.
 * - `unchecked`: edits were applied, and no check has run on them.
 */
export type Standing = 'undone' | 'offered' | 'unchecked';

/** One workflow on one project: its work, the applying of its edits, or both. */
export interface ProjectView extends Spending {
  id: string;
  project?: string;
  status: RunStatus | 'pending' | 'running';
  standing?: Standing;
  cache?: 'hit' | 'miss' | 'up-to-date';
  /** Why it missed the cache. */
  missed?: string;
  /** What the agents used that made a patch from the cache. */
  saved?: Spent;
  isolated: boolean;
  /** The edits were only proposed, and are not in the tree. */
  proposed: boolean;
  /** It failed only for what its tasks left undone. The other edits are kept, or proposed. */
  partial?: true;
  /** The run to name in `knack diff` and `knack apply`. */
  runId?: string;
  /** Those of its work and of the applying. */
  runIds: string[];
  /** The run that made the edits, if this one has only applied them. */
  sourceRunId?: string;
  /** What its repairs' agents have said. */
  remarks: Remark[];
  /** Everything that ran, in order: tasks, checks, and the steps of applying. */
  steps: (TaskView & { applying: boolean })[];
  changes: FileChange[];
  outside: string[];
  /** Changed while a repair worked, and not by it. */
  savedMeanwhile: string[];
  /** Holds those of both that were replaced or deleted, as they were before. */
  outsideRescue?: string;
  error?: Failure;
  remains: string[];
  restores: TreeRestore[];
  warnings: string[];
}

/** A run as people and programs are shown it, scrubbed. `knack --json` prints this, without `parts`. */
export interface RunView extends Spending {
  runId: string;
  name: string;
  status: RunStatus | 'running';
  standing?: Standing;
  startedAt: string;
  /** Whether it has a recorded end. One that has none can be resumed. */
  ended: boolean;
  /** Its repair was cut short, and `knack resume` starts it again from the edits that it had accepted. */
  goesOn?: true;
  tasks: TaskView[];
  checks: TaskView[];
  changes: FileChange[];
  error?: Failure;
  warnings: string[];
  metrics: Metrics;
  folder: string;
  parts: ProjectView[];
}

export function viewOf(run: StoredRun): RunView {
  const { state, folder } = run;
  const result = resultOf(state, folder);
  const live = isLive(run);
  const parts = groupsOf(run).map((group) => viewProject(group, live, state.wasUndone));
  const steps = parts.flatMap((part) =>
    part.steps.filter(({ applying, role }) => role || !applying || !state.header.group),
  );
  const [only] = parts;
  return scrubberFor(process.env, {}).value({
    runId: result.runId,
    name: result.name,
    status: live ? 'running' : result.status,
    standing: parts.every(({ standing }) => standing === only?.standing) ? only?.standing : undefined,
    startedAt: new Date(state.startedAt).toISOString(),
    ended: state.end !== undefined,
    goesOn: isStoppedRepair(run) || undefined,
    tasks: steps.filter(({ role }) => !role).map(({ applying, ...task }) => task),
    checks: steps.filter(({ role }) => role).map(({ applying, ...task }) => task),
    changes: parts.flatMap(({ changes }) => changes),
    error: (parts.length === 1 && only?.error) || result.error,
    warnings: state.header.group ? result.warnings : [],
    metrics: totals(
      result.metrics.wallMs,
      parts.flatMap((part) => part.steps),
    ),
    ...spendingOf(run.stateDir, [result.runId]),
    folder,
    parts,
  });
}

/** The edits of a run, kept or not, one entry for each project. */
export function editsOf(run: StoredRun, only?: RunStatus): Edits[] {
  const latest = groupsOf(run).flatMap(({ runs }) => runs.slice(-1));
  return latest.filter(({ state }) => !only || state.end?.status === only).map(editsOfNestedRun);
}

export function rescueEdits(run: Pick<StoredRun, 'stateDir' | 'root'>, id: string): Edits | undefined {
  return rescuesOf(treeOf(run)).includes(id) ? readRescue(treeOf(run), id) : undefined;
}

interface Group {
  id: string;
  project?: string;
  cached: boolean;
  runs: StoredRun[];
  note?: ProjectNote;
}

function groupsOf(run: StoredRun): Group[] {
  const origin = originOf(run);
  const { header, results } = run.state;
  if (origin?.step !== 'invocation')
    return [{ id: header.name, project: origin?.job?.project, cached: false, runs: [run] }];
  const runs = runsByProject(run.stateDir, header.runId);
  const { notes = {} } = (results.nx?.outputs ?? {}) as { notes?: Notes };
  return inGraphOrder(origin.members).map(({ id, job, cache }) => ({
    id,
    project: job.project,
    cached: !!cache,
    runs: runs.get(id) ?? [],
    note: notes[id],
  }));
}

function editsOfNestedRun(run: StoredRun): Edits {
  const origin = originOf(run);
  const readRecorded = () =>
    run.state.header.guard ? readSource(run, { run: run.state.header.runId }) : { changes: [] };
  try {
    return origin?.step === 'apply' ? readSource(run, origin.source) : readRecorded();
  } catch (error) {
    // What was applied has since been cleared away, but the run's own snapshots show it too.
    if (error instanceof UsageError) return readRecorded();
    throw error;
  }
}

function viewProject(
  { id, project, cached, runs: history, note }: Group,
  live: boolean,
  wasUndone: boolean,
): ProjectView {
  // A cached patch that was refused has a warning of its own, and is no part of the result.
  const since = history.slice(
    Math.max(
      0,
      history.findLastIndex((run) => originOf(run)?.step === 'work'),
    ),
  );
  // Nor is an applying that was taken out and made again.
  const runs = since.filter((run) => run === since.at(-1) || originOf(run)?.step !== 'apply');
  const results = runs.map((run) => ({
    run,
    origin: originOf(run),
    result: resultOf(run.state, run.folder, isLive(run)),
  }));
  const last = results.at(-1);
  const status = statusOfProject(history, note);
  const shortfall = note?.error ? undefined : shortfallOf(history);
  const work = results.at(0)?.origin;
  const counted = results.filter(({ run }) => run === last?.run || run.state.phase !== 'accepted');
  const unwritten =
    last?.origin?.step === 'apply' && last.result.changes.length === 0 && status !== 'succeeded';
  const error = note?.error ?? shortfall ?? last?.result.error;
  const tasks = results.flatMap(({ result }) => result.tasks);
  const applied = last?.origin?.step === 'apply' ? last.origin : undefined;
  const standings: [Standing, boolean][] = [
    ['undone', status === 'rolled-back' && wasUndone && !error],
    ['offered', status === 'rolled-back' && tasks.some(({ outputs }) => outputs.offerPasses)],
    ['unchecked', status === 'succeeded' && applied !== undefined && !applied.job],
  ];
  const remarks = results.flatMap(({ run }) => gatherSaid(run).remarks ?? []);
  return {
    id,
    project,
    standing: standings.find(([, holds]) => holds)?.[0],
    sourceRunId: applied && 'run' in applied.source ? applied.source.run : undefined,
    remarks: [...new Map(remarks.map((remark) => [remark.text, remark])).values()],
    status: live && status === 'interrupted' ? 'running' : status,
    cache: cacheUseOf(note, last?.origin, cached && last !== undefined),
    missed: work?.step === 'work' && work.miss ? describeMiss(work.miss) : undefined,
    saved: last?.origin?.step === 'apply' ? last.origin.cached?.saved : undefined,
    ...spendingOf(
      history[0]?.stateDir ?? '',
      history.map(({ state }) => state.header.runId),
    ),
    isolated: runs.some(({ state }) => state.header.guard?.isolated),
    proposed: !!last?.run.state.header.guard?.proposes,
    partial: shortfall && true,
    runId: last?.result.runId,
    runIds: results.map(({ result }) => result.runId),
    steps: results.flatMap(({ run, origin, result }) =>
      [...result.tasks, ...checkedTogether(run, origin)].map(({ rollbackData, ...task }) => ({
        ...task,
        outputs: run.state.scrubbedOutputs.get(task.outputs) ?? task.outputs,
        project,
        applying: origin?.step === 'apply',
      })),
    ),
    changes:
      last && (unwritten || !last.run.state.end)
        ? listFiles(editsOfNestedRun(last.run).changes)
        : (last?.result.changes ?? []),
    outside: [
      ...new Set(
        results.flatMap(({ run, origin, result }) =>
          origin?.step === 'apply' || run.state.header.guard?.isolated ? [] : result.outside,
        ),
      ),
    ],
    savedMeanwhile: [...new Set(runs.flatMap(({ state }) => state.end?.saved ?? []))],
    outsideRescue: runs.find(({ state }) => state.outsideRescue)?.state.outsideRescue,
    error,
    remains: results.flatMap(({ result }) => result.remains),
    // Edits that passed are taken out only to be applied, which is no news. A move of HEAD is.
    restores: results.flatMap((entry) =>
      counted.includes(entry)
        ? entry.result.restores
        : entry.result.restores.flatMap((restore) =>
            restore.repositories.length > 0 ? { ...restore, restored: [], stale: [], vanished: [] } : [],
          ),
    ),
    warnings: [...new Set(results.flatMap(({ result }) => result.warnings))],
  };
}

function cacheUseOf(
  note: ProjectNote | undefined,
  last: Origin | undefined,
  wasAsked: boolean,
): ProjectView['cache'] {
  if (note?.upToDate) return 'up-to-date';
  if (note?.replayed || (last?.step === 'apply' && last.cached?.hit)) return 'hit';
  return wasAsked ? 'miss' : undefined;
}

function checkedTogether(run: StoredRun, origin: Origin | undefined): TaskReport[] {
  const { checks = [], ms = 0 } = (origin?.step === 'apply' && origin.deferral && checkedOf(run)) || {};
  return checks.map((check, index) => ({
    ...{
      id: `together ${index + 1}`,
      description: `${check}, with the others`,
      role: 'check',
      needs: ['apply'],
    },
    ...{ status: 'succeeded', outputs: {}, artifacts: [], attempts: 1, metrics: { wallMs: ms } },
  }));
}
