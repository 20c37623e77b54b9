// Runs a repair's checks on the tree as it stands.
import { setTimeout as sleep } from 'node:timers/promises';
import type { SnapshotId } from '#core';
import type { ErrorSite } from '../errors/sites';
import { type CheckResult, hasPassed, listUnpassed, toStorable, updateResults } from '../judge/result';
import { type ChanceRecord, repeatDoubted } from '../round/flaky';
import type { Round } from '../round/round';
import { type CheckedTree, isGreen, type KnownResult, listErrorsOf } from './checked-tree';
import { pruneSuppressions } from './suppressions';

const MOST_ROUNDS = 5;

export interface Checking {
  checked: CheckedTree;
  /** The paths that a sync changed. */
  synced: string[];
  hasPruned: boolean;
}

/** The tasks that did not run and pass in `earlier` run too, even if an edit has left them unaffected. */
export function checkAll(round: Round, earlier?: CheckedTree): Promise<Checking> {
  const results = earlier?.results ?? [];
  const passedWarm = results.filter((result) => result.warmOn !== undefined && hasPassed(result));
  return runRound(round, { owed: earlier && [...listUnpassed(results), ...passedWarm] });
}

/** Runs the checks of `chosen` again. The other results stand as they are. */
export async function checkSome(
  round: Round,
  known: KnownResult[],
  chosen: KnownResult[],
): Promise<Checking> {
  if (chosen.length === 0)
    return {
      checked: { mark: round.site.tree.takeSnapshot(), results: known, isComplete: false },
      synced: [],
      hasPruned: false,
    };
  const checking = await runRound(round, { again: chosen });
  return { ...checking, checked: mergeScreen(known, chosen, checking.checked) };
}

/** What is known once the checks of `chosen` have given the results in `screened`. */
export function mergeScreen(
  known: KnownResult[],
  chosen: KnownResult[],
  screened: Pick<CheckedTree, 'mark' | 'results'>,
): CheckedTree {
  // Several tasks may report one error, as a library's type check and its build do.
  const gone = new Set(chosen.flatMap(({ errors }) => errors.map(({ id }) => id)));
  for (const { id } of listErrorsOf(screened)) gone.delete(id);
  const others = known.map((result) => ({
    ...result,
    errors: result.errors.filter(({ id }) => !gone.has(id)),
    presumed: [...(result.presumed ?? []), ...result.errors.filter(({ id }) => gone.has(id))],
  }));
  return { mark: screened.mark, results: updateResults(others, screened.results), isComplete: false };
}

/** A run that only checks must not report a failure that a save has mended meanwhile. */
export async function checkFirst(round: Round): Promise<Checking> {
  const { site } = round;
  const { tree } = site;
  const changedBefore = new Set<string>();
  for (let rounds = 1; ; rounds++) {
    const before = site.readOnly && tree.takeSnapshot();
    const checking = await checkAll(round);
    if (!before || isGreen(checking.checked) || rounds === MOST_ROUNDS) return checking;
    // A file that changes in each round is a check's own.
    const changed = tree.changes(before, checking.checked.mark).map(({ path }) => path);
    if (changed.every((path) => changedBefore.has(path))) return checking;
    for (const path of changed) changedBefore.add(path);
    round.context.logger.info('files changed while the checks ran, so they run again');
  }
}

/** Runs again the checks that have one of some errors in doubt. */
export async function ruleOutChance(
  checked: CheckedTree,
  doubt: { errors: readonly ErrorSite[]; record: ChanceRecord; unchangedSince?: number },
  round: Round,
): Promise<CheckedTree> {
  const repeated = await outlastSecond(round, repeatDoubted(round, checked.results, doubt));
  return repeated
    ? { ...checked, results: repeated.map(toStorable), mark: round.site.tree.takeSnapshot() }
    : checked;
}

async function runRound(
  round: Round,
  options: { owed?: CheckResult[]; again?: CheckResult[] },
): Promise<Checking> {
  let ranOn: SnapshotId | undefined;
  const onStart = () => void (ranOn = round.site.tree.takeSnapshot());
  const run = () => outlastSecond(round, round.run({ ...options, onStart, tidies: true }));
  const first = await run();
  const hasPruned = await pruneSuppressions(first.results, round.site);
  const last = hasPruned ? await run() : first;
  const results = last.results.map(toStorable);
  return {
    checked: { results, mark: round.site.tree.takeSnapshot(), ranOn: ranOn?.content, isComplete: true },
    synced: [...new Set([...first.synced, ...last.synced])],
    hasPruned,
  };
}

/** Nx takes a file for unchanged if its mtime is, to the second, and the next edit must not pass for this one. */
async function outlastSecond<T>(round: Round, checking: Promise<T>): Promise<T> {
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  const found = await checking;
  round.context.signal.throwIfAborted();
  if (found && round.checks.some(({ script }) => /\bnx\b/.test(script)))
    await sleep(Math.max(0, nextSecond - Date.now()));
  return found;
}
