// A repair that waits for a person is stored in its run's journal. Releases up to 0.2.0 stored it in another shape.
import {
  type ChanceRecord,
  type CheckedTree,
  type CheckResult,
  type ErrorSite,
  identifyError,
  listErrorsOf,
  projectOf,
  readRef,
  subtractErrors,
  type Task,
} from '#checks';
import type { SnapshotId } from '#core';
import type { Category, TestCounts } from '#diagnose';
import { checkVersion } from '#disk';
import type { Problem } from '#learning';
import {
  type Experience,
  type KeptEdit,
  type Offer,
  type RepairState,
  startState,
  startTurn,
  STATE_VERSION,
} from './state';
import type { RepairStep } from './step';
import { readGraph } from './workspace';

/** 0.1.0 stored neither `index` nor `sites`. */
interface OldResult extends Pick<CheckResult, 'task' | 'cwd' | 'exitCode' | 'digest' | 'old' | 'isRepeated'> {
  index?: number;
  name: string;
  script: string;
  passed: boolean;
  sites?: ErrorSite[];
  category?: Category;
  summary: string;
  errors: number;
  tests?: TestCounts;
  problem?: Problem;
}

interface OldTree {
  mark: SnapshotId;
  verdicts: OldResult[];
}

interface OldState extends Record<'start' | 'now', OldTree> {
  tries: { by: string; outcome: string; diff?: string }[];
  agent: number;
  /** With the call that is waited for. */
  attempt: number;
  fixedBy?: string;
  experience: {
    asked: Record<string, { problem: Problem; mark: SnapshotId; shown: string[]; until?: SnapshotId }>;
    helped: string[];
  };
  offers?: Offer[];
  declines?: string[];
  learned?: Pick<Experience, 'rules' | 'counterExamples'>;
  tally?: ChanceRecord & { idle: number; opened: string[] };
}

export function readState(carried: unknown, step: RepairStep): RepairState {
  const stored = carried as RepairState | OldState;
  if (!('version' in stored)) return migrateState(stored, step);
  checkVersion(stored.version, STATE_VERSION, 'The waiting repair');
  return { ...startState(stored.stages[0].checked), ...stored };
}

function migrateState(stored: OldState, step: RepairStep): RepairState {
  const { tally, experience, learned } = stored;
  const start = migrateTree(stored.start, step);
  const latest = migrateTree(stored.now, step);
  const state = startState(start);
  if (latest.mark.content === start.mark.content) state.stages[0].checked = latest;
  else
    state.stages.push({
      checked: latest,
      edit: joinEdits(stored, start, latest, step),
      caused: [],
      unread: [],
    });
  return {
    ...state,
    waitedAt: latest.mark,
    turn: { ...startTurn(stored.agent), calls: stored.attempt - 1, idleCalls: tally?.idle ?? 0 },
    chance: { confirmed: tally?.confirmed ?? [], flaky: tally?.flaky ?? [] },
    failedProjects: tally?.opened ?? [],
    setbacks: stored.tries.map((attempt) => ({ ...attempt, at: state.stages.length })),
    offers: stored.offers ?? [],
    declines: stored.declines ?? [],
    experience: { ...state.experience, ...learned, helped: experience.helped },
  };
}

/** The edits were not told apart, so they become one. */
function joinEdits(
  stored: OldState,
  start: CheckedTree,
  latest: CheckedTree,
  { tree }: RepairStep,
): KeptEdit {
  const mended = subtractErrors(listErrorsOf(start), listErrorsOf(latest));
  const lessons = Object.values(stored.experience.asked).flatMap(({ problem, mark, until, shown }) =>
    until ? { problem, changes: tree.edits(mark, until).inside, shown } : [],
  );
  const changes = tree.changesOfRun(start.mark, latest.mark);
  return {
    by: stored.fixedBy ?? 'an agent',
    editor: 'agent',
    changes,
    mayHoldSaves: true,
    addressed: mended,
    mended,
    lessons,
  };
}

function migrateTree({ mark, verdicts }: OldTree, step: RepairStep): CheckedTree {
  return {
    mark,
    results: verdicts.map((verdict, position) => migrateResult(verdict, position, step)),
    isComplete: true,
  };
}

function migrateResult(verdict: OldResult, position: number, step: RepairStep): CheckResult {
  const { index = position, passed, cwd, exitCode, digest, old, isRepeated, sites = [] } = verdict;
  const { category = 'none', summary, tests, problem } = verdict;
  const task = verdict.task ?? findTask(verdict, index, step);
  const command = task ? `nx run ${task.project}:${task.target}` : verdict.script;
  const errors = sites.map((site) => identifyError({ ...site, check: command }));
  return {
    id: step.round.identify(index, command),
    checks: [index],
    command,
    task,
    cwd,
    status: passed ? 'passed' : 'failed',
    exitCode,
    durationMs: 0,
    output: '',
    diagnosis: {
      failed: !passed,
      category,
      fingerprint: problem?.fingerprint ?? null,
      summary,
      diagnostics: errors,
      omitted: passed ? 0 : verdict.errors - errors.length,
      causeFound: problem?.fingerprint !== undefined,
      complete: passed,
      tests,
    },
    digest: digest.replace(/^\$ .*\n/, ''),
    errors,
    old,
    isRepeated,
  };
}

/** The check of one target was named `nx <target>`. */
function findTask({ name }: OldResult, index: number, step: RepairStep): Task | undefined {
  const { round, job } = step;
  const [, written] = name.split(' ');
  if (!round.checks[index]?.sharesNx || written === undefined) return undefined;
  const graph = readGraph(step);
  const { project, target } = readRef(written, projectOf(job, graph), graph);
  return project === undefined ? undefined : { project, target };
}
