// Runs checks without the changes to ignored files that are in doubt.
import type { Environment } from '#core';
import type { NxSite } from '../nx/start';
import { UNCACHED } from '../nx/environment';
import { type CheckResult, hasFailed, hasPassed } from '../judge/result';
import { type Doubt, type Doubts, doubtsOf, nameEdits } from './doubts';
import { keepDotenvSafe } from './dotenv-aside';
import { isSameState, readState, writeStates } from './file-state';
import { isDotenv } from './kinds-of-file';

/** Each costs a run of the failing checks. */
const MOST_TRIED_SINGLY = 5;

/** Runs the checks, or only those of some results, with more variables. */
type RunChecks = (env?: Environment, again?: readonly CheckResult[]) => Promise<CheckResult[]>;

/** The results never rest on a doubted change. One that would make a check do better is put back for good. */
export function checkWithoutIgnoredEdits(site: NxSite, runChecks: RunChecks): Promise<CheckResult[]> {
  const doubts = doubtsOf(site.workspace);
  if (doubts.isEmpty) return runChecks();
  const check = async () => {
    const results = await setAside(doubts.list(), site, runChecks);
    site.context.signal.throwIfAborted();
    await putBackHelpful(doubts, results.filter(hasFailed), site, runChecks);
    return results;
  };
  const checked = doubts.turn.then(check, check);
  doubts.turn = checked;
  return checked;
}

async function setAside<T>(
  aside: Doubt[],
  { workspace, context }: NxSite,
  work: () => Promise<T>,
): Promise<T> {
  const edits = aside.flatMap((doubt) => doubt.edits);
  const bringBackDotenv = keepDotenvSafe(workspace, edits.filter(isDotenv));
  writeStates(edits, 'before');
  try {
    return await work();
  } finally {
    bringBackDotenv();
    for (const doubt of aside) {
      const others = doubt.edits.filter((edit) => !isDotenv(edit));
      const rewritten = others.filter(({ file, before }) => !isSameState(readState(file), before));
      writeStates(
        others.filter((edit) => !rewritten.includes(edit)),
        'after',
      );
      const replaced = rewritten.filter(({ file, after }) => !isSameState(readState(file), after));
      if (replaced.length > 0)
        context.logger.warn(
          `${nameEdits(replaced)} was written again while the checks ran, and lacks its earlier change. If that was yours: knack apply ${doubt.rescue} --into <folder>`,
        );
    }
  }
}

async function putBackHelpful(doubts: Doubts, failures: CheckResult[], site: NxSite, runChecks: RunChecks) {
  const { context } = site;
  const all = doubts.list();
  const untried = all.filter(({ isTried }) => !isTried);
  async function countErrorsWithout(aside: Doubt[]): Promise<number> {
    const results = await setAside(aside, site, () => runChecks(UNCACHED, failures));
    context.signal.throwIfAborted();
    return countErrors(failures, results);
  }

  if (untried.length > 0 && failures.length > 0) {
    context.logger.info(
      `checking whether ${nameEdits(untried.flatMap(({ edits }) => edits))} would change the result`,
    );
    const errorsWithAll = await countErrorsWithout([]);
    if (errorsWithAll < countErrors(failures, failures)) {
      // The user may have saved another file while the agent edited this one.
      const helpful: Doubt[] = [];
      for (const doubt of all.length > 1 && all.length <= MOST_TRIED_SINGLY ? all : [])
        if ((await countErrorsWithout([doubt])) > errorsWithAll) helpful.push(doubt);
      const suspected = all.filter(({ edits }) => all.length === 1 || !edits.some(isDotenv));
      for (const doubt of helpful.length > 0 ? helpful : suspected) doubts.settle(doubt, context);
    }
  }
  for (const doubt of untried) doubt.isTried = true;
}

/** How many errors some failures have in later results. One that did not run again has those that it had. */
function countErrors(failures: CheckResult[], results: CheckResult[]): number {
  const counts = failures.map((failure) => {
    const result = results.find(({ id }) => id === failure.id);
    return result && (hasPassed(result) || hasFailed(result)) ? result.errors.length : failure.errors.length;
  });
  return counts.reduce((total, count) => total + count, 0);
}
