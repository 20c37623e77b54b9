// Runs a repair's checks on the tree as it stands.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RoundOptions } from '#checks';
import { type SnapshotId } from '#core';
import { discardByproducts } from './byproducts';
import {
  type CheckedTree,
  type CheckOutcome,
  failuresOf,
  outcomeOf,
  type SpreadResult,
  spreadResults,
} from './checked-tree';
import type { RepairStep } from '../step';
import { pruneSuppressions } from './suppressions';

export interface MeasureOptions {
  tidies?: boolean;
  also?: RoundOptions['also'];
}

export interface Measurement {
  checked: CheckedTree;
  results: SpreadResult[];
  /** The paths that a sync changed. */
  synced: string[];
  hasPruned: boolean;
}

/** With `tidies`, the reports that the checks leave behind are removed. */
export async function measure(
  step: RepairStep,
  { tidies = false, also }: MeasureOptions = {},
): Promise<Measurement> {
  let ranOn: SnapshotId | undefined;
  const onStart = () => void (ranOn = step.tree.takeSnapshot());
  const first = await runChecks(step, { onStart, also });
  const last = (await pruneSuppressions(first.results, step))
    ? await runChecks(step, { onStart, also })
    : first;
  const { results } = last;
  const synced = [...new Set([...first.synced, ...last.synced])];
  const verdicts = results.map((result) => outcomeOf(result, step));
  const mark = tidies && ranOn ? discardByproducts(step, ranOn) : step.tree.takeSnapshot();
  return { checked: { verdicts, mark, ranOn: ranOn?.content }, results, synced, hasPruned: last !== first };
}

/**
 * Without this, whatever is tried next would be credited with mending a flaky check. A type error is no matter of
 * chance, and may well be why the others fail.
 */
export async function repeatFailures(
  step: RepairStep,
  first: CheckedTree,
  startedAt: number,
): Promise<CheckedTree> {
  const failures = failuresOf(first);
  const doubted = failures.filter(({ certain }) => !certain);
  const hasTypeError = failures.some(({ certain, category }) => certain && category === 'typecheck');
  if (doubted.length === 0 || hasTypeError) return first;

  const only = (index: number) => doubted.includes(first.verdicts[index] as CheckOutcome);
  const { results } = await runChecks(step, { only, repeats: startedAt });
  const verdicts = results.map((result, index) => {
    if (!only(index)) return first.verdicts[index] as CheckOutcome;
    if (result.passed) warnOfFlaky(step, result.name);
    return outcomeOf(result, step);
  });
  return { ...first, verdicts, mark: step.tree.takeSnapshot() };
}

export function warnOfFlaky({ context }: RepairStep, name: string): void {
  context.logger.warn(`\`${name}\` is flaky: it failed, and then passed with no change.`);
}

export async function runChecks(step: RepairStep, options: RoundOptions) {
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  const round = await step.runChecks(options);
  step.context.signal.throwIfAborted();
  // Nx takes a file for unchanged if its mtime is, to the second, and the next edit must not pass for this one.
  if (round.results.some(({ script }) => /\bnx\b/.test(script)))
    await sleep(Math.max(0, nextSecond - Date.now()));
  return { results: spreadResults(round.results), synced: round.synced };
}
