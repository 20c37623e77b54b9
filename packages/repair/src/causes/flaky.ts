// Tells failures from chance, by running them again on the same tree.
import { type ErrorSite, headlineOf, subtractErrors } from '#checks';
import { discardByproducts } from '../measure/byproducts';
import { type CheckedTree, type CheckOutcome, failuresOf, outcomeOf } from '../measure/checked-tree';
import { runChecks } from '../measure/measure';
import type { RepairStep } from '../step';
import type { Tally } from './tally';

/** Where each run fails by chance in another test, a pass may take several. */
const MOST_REPEATS = 3;

/** Whether an error of a check may be chance. */
export function isDoubted(failure: CheckOutcome, { id }: ErrorSite, { confirmed, flaky }: Tally): boolean {
  return !failure.certain && !failure.isRepeated && (flaky.includes(id) || !confirmed.includes(id));
}

/** Repeats the checks that have one of some errors in doubt. Gives the same tree if there is none. */
export async function repeatDoubted(
  tree: CheckedTree,
  errors: readonly ErrorSite[],
  tally: Tally,
  { step, startedAt }: { step: RepairStep; startedAt?: number },
): Promise<CheckedTree> {
  const ids = new Set(errors.map(({ id }) => id));
  let due = failuresOf(tree).filter((failure) =>
    failure.sites.some((site) => ids.has(site.id) && isDoubted(failure, site, tally)),
  );
  if (due.length === 0) return tree;

  const verdicts = new Map(tree.verdicts.map((verdict) => [verdict.id, verdict]));
  for (let repeats = 1; due.length > 0; repeats++) {
    const seconds = await runAgain(due, step, startedAt);
    due = due.flatMap((first) => {
      const second = seconds.get(first.id) ?? first;
      const isSteady = noteChance(first, second, tally, step);
      const isSettled = second.passed || isSteady || repeats === MOST_REPEATS;
      verdicts.set(first.id, { ...second, isRepeated: isSettled });
      return isSettled ? [] : second;
    });
  }
  return { ...tree, verdicts: [...verdicts.values()], mark: discardByproducts(step, tree.mark) };
}

async function runAgain(
  due: CheckOutcome[],
  step: RepairStep,
  repeats?: number,
): Promise<Map<string, CheckOutcome>> {
  step.context.logger.info(
    `running again what may have failed by chance: ${due.map(({ name }) => name).join(', ')}`,
  );
  const only = (index: number) => due.some((one) => one.index === index);
  const tasks = due.flatMap(({ task }) => task ?? []);
  const { results } = await runChecks(step, { only, tasks, repeats });
  return new Map(
    results.filter(({ index }) => only(index)).map((result) => [result.id, outcomeOf(result, step)]),
  );
}

/** Says whether some error came both times, and is not known to come and go. */
function noteChance(
  first: CheckOutcome,
  second: CheckOutcome,
  tally: Tally,
  { context }: RepairStep,
): boolean {
  const once = [...subtractErrors(first.sites, second.sites), ...subtractErrors(second.sites, first.sites)];
  // An error that is no test's may only be worded in another way.
  const chance = once.filter(({ test }) => second.passed || test !== undefined);
  for (const site of chance.filter(({ id }) => !tally.flaky.includes(id))) {
    tally.flaky.push(site.id);
    const what =
      site.test === undefined
        ? `\`${first.name}\` (${headlineOf(site)})`
        : `The test "${site.test}" of \`${first.name}\``;
    context.logger.warn(`${what} is flaky: it failed, and passed, on the same files.`);
  }
  const steady = second.sites.filter(({ id }) => !tally.flaky.includes(id));
  tally.confirmed.push(...steady.map(({ id }) => id));
  return steady.length > 0;
}
