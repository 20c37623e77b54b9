// Runs a repair's checks on the tree as it stands.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ChanceRecord,
  type CheckResult,
  discardByproducts,
  type ErrorSite,
  repeatDoubted,
  toStorable,
} from '#checks';
import type { SnapshotId } from '#core';
import type { RepairStep } from '../step';
import { type CheckedTree, isGreen } from './checked-tree';
import { pruneSuppressions } from './suppressions';

const MOST_ROUNDS = 5;

export interface MeasureOptions {
  /** What the checks leave behind is removed. */
  tidies?: boolean;
  /** Earlier results, whose tasks must run even if an edit has left them unaffected. */
  owed?: CheckResult[];
}

export interface Measurement {
  checked: CheckedTree;
  /** The paths that a sync changed. */
  synced: string[];
  hasPruned: boolean;
}

export async function measure(
  step: RepairStep,
  { tidies = false, owed }: MeasureOptions = {},
): Promise<Measurement> {
  let ranOn: SnapshotId | undefined;
  const onStart = () => void (ranOn = step.tree.takeSnapshot());
  const runRound = () => outlastSecond(step, step.round.run({ onStart, owed }));
  const first = await runRound();
  const hasPruned = await pruneSuppressions(first.results, step);
  const last = hasPruned ? await runRound() : first;
  const results = last.results.map(toStorable);
  const synced = [...new Set([...first.synced, ...last.synced])];
  const mark = tidies && ranOn ? discardByproducts(results, ranOn, step.site) : step.tree.takeSnapshot();
  return { checked: { results, mark, ranOn: ranOn?.content }, synced, hasPruned };
}

/** A run that only checks must not report a failure that a save has mended meanwhile. */
export async function measureFirst(step: RepairStep, options: MeasureOptions): Promise<Measurement> {
  const { site, tree } = step;
  const changedBefore = new Set<string>();
  for (let round = 1; ; round++) {
    const before = site.readOnly && tree.takeSnapshot();
    const measured = await measure(step, options);
    if (!before || isGreen(measured.checked) || round === MOST_ROUNDS) return measured;
    // A file that changes in each round is a check's own.
    const changed = tree.changes(before, measured.checked.mark).map(({ path }) => path);
    if (changed.every((path) => changedBefore.has(path))) return measured;
    for (const path of changed) changedBefore.add(path);
    step.context.logger.info('files changed while the checks ran, so they run again');
  }
}

/** Runs again the checks that have one of some errors in doubt. Gives the same tree if there is none. */
export async function ruleOutChance(
  tree: CheckedTree,
  doubt: { errors: readonly ErrorSite[]; record: ChanceRecord; unchangedSince?: number },
  step: RepairStep,
): Promise<CheckedTree> {
  const repeated = await outlastSecond(step, repeatDoubted(step.round, tree.results, doubt));
  if (!repeated) return tree;
  const results = repeated.map(toStorable);
  return { ...tree, results, mark: discardByproducts(results, tree.mark, step.site) };
}

/** Nx takes a file for unchanged if its mtime is, to the second, and the next edit must not pass for this one. */
async function outlastSecond<T>({ round, context }: RepairStep, checking: Promise<T>): Promise<T> {
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  const found = await checking;
  context.signal.throwIfAborted();
  if (found && round.checks.some(({ script }) => /\bnx\b/.test(script)))
    await sleep(Math.max(0, nextSecond - Date.now()));
  return found;
}
