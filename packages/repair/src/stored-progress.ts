// A repair that waits for a person is stored in its run's journal. Releases up to 0.2.0 stored its checks in another shape.
import { type CheckResult, type ErrorSite, identifyError, projectOf, readRef, type Task } from '#checks';
import type { Category, TestCounts } from '#diagnose';
import { lastProjectGraph } from '#disk';
import type { Problem } from '#learning';
import type { CheckedTree } from './measure/checked-tree';
import type { Progress } from './progress';
import type { RepairStep } from './step';

/** 0.1.0 stored neither `index` nor `sites`. */
interface Verdict extends Pick<CheckResult, 'task' | 'cwd' | 'exitCode' | 'digest' | 'old' | 'isRepeated'> {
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

type StoredTree = Omit<CheckedTree, 'results'> & ({ results: CheckResult[] } | { verdicts: Verdict[] });

export function readProgress(carried: unknown, step: RepairStep): Progress {
  const stored = carried as Record<'now' | 'best' | 'start', StoredTree> & { undone?: StoredTree };
  const migrate = (tree: StoredTree): CheckedTree => {
    if ('results' in tree) return tree;
    const { verdicts, ...rest } = tree;
    return { ...rest, results: verdicts.map((verdict, position) => toResult(verdict, position, step)) };
  };
  return {
    ...(carried as Progress),
    now: migrate(stored.now),
    best: migrate(stored.best),
    start: migrate(stored.start),
    undone: stored.undone && migrate(stored.undone),
  };
}

function toResult(verdict: Verdict, position: number, step: RepairStep): CheckResult {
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
function findTask({ name }: Verdict, index: number, { round, job, workspace }: RepairStep): Task | undefined {
  const [, written] = name.split(' ');
  if (!round.checks[index]?.sharesNx || written === undefined) return undefined;
  const graph = lastProjectGraph(workspace);
  const { project, target } = readRef(written, projectOf(job, graph), graph);
  return project === undefined ? undefined : { project, target };
}
