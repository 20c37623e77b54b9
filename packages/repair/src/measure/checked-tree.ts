import { join } from 'node:path';
import { type CheckResult, distinctErrors, type ErrorSite, sitesOf } from '#checks';
import type { SnapshotId } from '#core';
import { type Category, type NxTask, type TestCounts } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { type Problem, problemOf } from '#learning';
import { commandsBehind } from './commands-behind';
import type { GuardedStep, RepairStep } from '../step';

const STATIC: Category[] = ['typecheck', 'lint', 'format', 'build'];
const SYNTAX = /SyntaxError|IndentationError|Parsing error|syntax error|invalid-syntax|\bTS1\d{3}\b/i;

/** How one check does. It is JSON, so that a repair can wait for a person. */
export interface CheckOutcome extends Pick<
  CheckResult,
  'name' | 'script' | 'cwd' | 'passed' | 'exitCode' | 'digest' | 'blocked' | 'old' | 'isRepeated'
> {
  /** The same on every tree. */
  id: string;
  /** Which of the task's checks it is, or is a part of. */
  index: number;
  /** Set for a part of a check of many projects. */
  task?: NxTask;
  sites: ErrorSite[];
  category?: string;
  summary: string;
  /** A file cannot be parsed, which hides its other errors. */
  unparsable: boolean;
  errors: number;
  /** A linter fails it for the number of its warnings. */
  byWarnings: boolean;
  tests?: TestCounts;
  /** Every error has its place in the code, and comes from a tool that gives the same answer each time. */
  certain?: boolean;
  /** Where the errors are: absolute where that is known, and else as the tool printed it. */
  files: string[];
  problem?: Problem;
}

/** A state of the tree, and how the checks do on it. */
export interface CheckedTree {
  mark: SnapshotId;
  /** The content that the checks began on. If it is not the mark's, a file changed while they ran. */
  ranOn?: string;
  verdicts: CheckOutcome[];
}

/** A check of many projects counts as one check for each of its tasks. */
export function spreadResults(results: readonly CheckResult[]): SpreadResult[] {
  return results.flatMap((result, index): SpreadResult[] => {
    if (!result.parts) return [{ ...result, id: String(index), index }];
    return result.parts.map(({ command, ...part }) => {
      const task = part.tasks?.at(0);
      return {
        ...part,
        id: `${index} ${command}`,
        index,
        task,
        name: command,
        script: task ? `nx ${task.target}` : command,
      };
    });
  });
}

export type SpreadResult = CheckResult & Pick<CheckOutcome, 'id' | 'index' | 'task'>;

/** The step as it would be in the project that a check is of. */
export function stepFor<Step extends GuardedStep>({ task }: Pick<CheckOutcome, 'task'>, step: Step): Step {
  const project =
    task && lastProjectGraph(step.workspace, step.context.env).find(({ name }) => name === task.project);
  if (!project) return step;
  const job = {
    ...step.job,
    project: project.name,
    folder: project.folder,
    targets: Object.keys(project.targets),
  };
  return { ...step, job };
}

export function outcomeOf(spread: SpreadResult, outer: RepairStep): CheckOutcome {
  const { output, diagnosis, tasks, outcome, parts, ...result } = spread;
  const step = result.passed ? outer : stepFor(spread, outer);
  const behind = result.passed ? [] : commandsBehind(result.script, result.cwd, step);
  const folders = [result.cwd, ...behind.map(({ folder }) => folder), step.workspace];
  const where = { root: step.tree.root, folders, command: result.name, project: step.job.project };
  const diagnostics = (result.passed ? [] : (diagnosis?.diagnostics ?? [])).map(
    ({ path, project, ...rest }) =>
      path === undefined ? rest : { ...rest, file: join(step.workspace, path) },
  );
  return {
    ...result,
    sites: sitesOf({ ...spread, command: result.name }, step.workspace),
    problem: diagnosis && !result.passed ? problemOf({ ...diagnosis, diagnostics }, where) : undefined,
    category: diagnosis?.category,
    summary:
      result.exitCode === null
        ? 'it timed out, or was killed'
        : (diagnosis?.summary ?? result.digest.split('\n').at(-1) ?? ''),
    unparsable: diagnostics.some(({ code, message }) => SYNTAX.test(`${code} ${message}`)),
    errors: Math.max(1, diagnostics.length + (diagnosis?.omitted ?? 0)),
    byWarnings: output.includes('found too many warnings'),
    certain:
      isStatic(diagnosis?.category ?? 'none') &&
      diagnostics.length > 0 &&
      diagnostics.every(({ file }) => file !== undefined),
    tests: diagnosis?.tests,
    files: [...new Set(diagnostics.flatMap(({ file }) => file ?? []))],
  };
}

/** Whether a tool of this kind reads the code, and does not run it. */
export function isStatic(category: Category): boolean {
  return STATIC.includes(category);
}

export function failuresOf({ verdicts }: CheckedTree): CheckOutcome[] {
  return verdicts.filter(({ passed }) => !passed);
}

/** Below zero if `a` is better than `b`. Fewer errors prove nothing while a check hangs or waits for another, a file cannot be parsed or tests have gone. */
export function compareTrees(a: CheckedTree, b: CheckedTree): number {
  const [first = [], second = []] = [a, b].map((checked) => {
    const failures = failuresOf(checked);
    const sum = (of: (verdict: CheckOutcome) => number, all = failures) =>
      all.reduce((total, verdict) => total + of(verdict), 0);
    return [
      failures.length,
      sum(({ exitCode }) => Number(exitCode === null)),
      sum(({ blocked }) => blocked?.waiting ?? 0),
      sum(({ unparsable }) => Number(unparsable)),
      -sum(({ tests }) => tests?.passed ?? 0, checked.verdicts),
      sum(({ errors }) => errors),
    ];
  });
  return first.map((value, index) => value - (second[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
}

export function errorsOf({ verdicts }: CheckedTree): ErrorSite[] {
  return distinctErrors(verdicts.flatMap(({ sites }) => sites));
}

export function isOfLayout({ category, code }: ErrorSite): boolean {
  return category === 'format' || code === 'prettier/prettier';
}
