import { join } from 'node:path';
import type { CheckResult } from '#checks';
import type { SnapshotId } from '#core';
import type { Category, TestCounts } from '#diagnose';
import { type Problem, problemOf } from '#learning';
import { commandsBehind } from './commands-behind';
import type { RepairStep } from './step';

const STATIC: Category[] = ['typecheck', 'lint', 'format'];
const SYNTAX = /SyntaxError|IndentationError|Parsing error|syntax error|invalid-syntax|\bTS1\d{3}\b/i;

/** How one check does. It is JSON, so that a repair can wait for a person. */
export interface CheckOutcome extends Pick<
  CheckResult,
  'name' | 'script' | 'cwd' | 'passed' | 'exitCode' | 'digest' | 'blocked'
> {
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

export function outcomeOf(
  { output, diagnosis, tasks, outcome, ...result }: CheckResult,
  step: RepairStep,
): CheckOutcome {
  const folders = [
    result.cwd,
    ...commandsBehind(result.script, result.cwd, step).map(({ folder }) => folder),
    step.workspace,
  ];
  const where = { root: step.tree.root, folders, command: result.name, project: step.job.project };
  const diagnostics = (result.passed ? [] : (diagnosis?.diagnostics ?? [])).map(
    ({ path, project, ...rest }) =>
      path === undefined ? rest : { ...rest, file: join(step.workspace, path) },
  );
  const isStatic = STATIC.includes(diagnosis?.category ?? 'none');
  return {
    ...result,
    problem: diagnosis && !result.passed ? problemOf({ ...diagnosis, diagnostics }, where) : undefined,
    category: diagnosis?.category,
    summary:
      result.exitCode === null
        ? 'it timed out, or was killed'
        : (diagnosis?.summary ?? result.digest.split('\n').at(-1) ?? ''),
    unparsable: diagnostics.some(({ code, message }) => SYNTAX.test(`${code} ${message}`)),
    errors: Math.max(1, diagnostics.length + (diagnosis?.omitted ?? 0)),
    byWarnings: output.includes('found too many warnings'),
    certain: isStatic && diagnostics.length > 0 && diagnostics.every(({ file }) => file !== undefined),
    tests: diagnosis?.tests,
    files: [...new Set(diagnostics.flatMap(({ file }) => file ?? []))],
  };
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
