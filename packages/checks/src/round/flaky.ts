// Tells failures from chance, by running them again on the same tree.
import { groupBy } from '#disk';
import { headlineOf } from '../errors/describe';
import { type ErrorSite, subtractErrors } from '../errors/sites';
import { describeRef } from '../nx/refs';
import { type CheckResult, hasFailed, hasPassed, isCertain, updateResults } from '../judge/result';
import type { Round } from './round';

/** Where each run fails by chance in another test, a pass may take several. */
const MOST_REPEATS = 3;
const MISSING_NAME =
  /[\w$]+\)? is not (a function|a constructor|defined)\b|does not provide an export named \S+|has no attribute \S+/;

/** The ids of the errors that came twice on one tree, and of those that came only once. It is JSON. */
export interface ChanceRecord {
  confirmed: string[];
  flaky: string[];
}

interface Doubt {
  /** Only the results that have one of these run again. */
  errors: readonly ErrorSite[];
  record: ChanceRecord;
  /** When the round began, if nothing has been edited since. */
  unchangedSince?: number;
}

/** A name that is missing in the same way in several files is not missing by chance. */
export function startChanceRecord(errors: readonly ErrorSite[]): ChanceRecord {
  const alike = groupBy(errors, ({ message }) => MISSING_NAME.exec(message)?.[0]);
  alike.delete(undefined);
  const confirmed = [...alike.values()].filter((group) => new Set(group.map(({ path }) => path)).size > 1);
  return { confirmed: confirmed.flat().map(({ id }) => id), flaky: [] };
}

/** Whether an error of a result may be chance. */
export function isDoubted(
  result: CheckResult,
  { id }: ErrorSite,
  { confirmed, flaky }: ChanceRecord,
): boolean {
  return !isCertain(result) && !result.isRepeated && (flaky.includes(id) || !confirmed.includes(id));
}

/** Gives the results after their repeats, or nothing if none was in doubt. */
export async function repeatDoubted(
  round: Round,
  given: readonly CheckResult[],
  { errors, record, unchangedSince }: Doubt,
): Promise<CheckResult[] | undefined> {
  const errorIds = new Set(errors.map(({ id }) => id));
  let due = given.filter((result) =>
    result.errors.some((error) => errorIds.has(error.id) && isDoubted(result, error, record)),
  );
  if (due.length === 0) return undefined;

  let results = [...given];
  for (let repeat = 1; due.length > 0; repeat++) {
    const commands = due.map(({ command }) => command).join(', ');
    round.context.logger.info(`running again what may have failed by chance: ${commands}`);
    // If a failure was chance, the tasks that it blocked get their turn.
    const again = [...due, ...findBlockedBy(due, results)];
    const { results: repeats } = await round.run({ again, unchangedSince, tidies: true });
    round.context.signal.throwIfAborted();

    const settled = repeats.map((second) => {
      const first = results.find(({ id }) => id === second.id);
      if (!first || !hasFailed(first)) return second;
      const isSteady = noteChance(first, second, record, round);
      return { ...second, isRepeated: isSteady || repeat >= MOST_REPEATS };
    });
    // A failure of Nx itself has no successor once the tasks run.
    const superseded = due.filter(({ id, task }) => !task && !repeats.some((second) => second.id === id));
    results = updateResults(results, settled).filter(({ id }) => !superseded.some((old) => old.id === id));
    due = settled.filter((result) => hasFailed(result) && !result.isRepeated && !isCertain(result));
    if (repeat >= MOST_REPEATS) break;
  }
  round.keep(results);
  return results;
}

function findBlockedBy(failures: readonly CheckResult[], results: readonly CheckResult[]): CheckResult[] {
  const failedTasks = new Set(failures.flatMap(({ task }) => (task ? describeRef(task) : [])));
  return results.filter(({ blockedBy }) => blockedBy?.some((task) => failedTasks.has(describeRef(task))));
}

/** Says whether some error came both times, and is not known to come and go. */
function noteChance(
  first: CheckResult,
  second: CheckResult,
  record: ChanceRecord,
  { context }: Round,
): boolean {
  const seenOnce = [
    ...subtractErrors(first.errors, second.errors),
    ...subtractErrors(second.errors, first.errors),
  ];
  // An error that is no test's may only be worded in another way.
  const byChance = seenOnce.filter(
    ({ test }) => hasPassed(second) || (hasFailed(second) && test !== undefined),
  );
  for (const error of byChance.filter(({ id }) => !record.flaky.includes(id))) {
    record.flaky.push(error.id);
    const subject =
      error.test === undefined
        ? `\`${first.command}\` (${headlineOf(error)})`
        : `The test "${error.test}" of \`${first.command}\``;
    context.logger.warn(`${subject} is flaky: it failed, and passed, on the same files.`);
  }
  const steady = second.errors.filter(({ id }) => !record.flaky.includes(id));
  record.confirmed.push(...steady.map(({ id }) => id));
  return steady.length > 0;
}
