// Runs checks without the changes to ignored files that are in doubt.
import { type Environment, isLinkMode, mergeLines } from '#core';
import type { NxSite } from '../nx/start';
import { UNCACHED } from '../nx/environment';
import { type CheckResult, hasFailed, hasPassed } from '../judge/result';
import { type Doubt, type Doubts, doubtsOf, nameEdits, type Speaker } from './doubts';
import { keepDotenvSafe } from './dotenv-aside';
import { type IgnoredEdit, isSameState, readState, writeStates } from './file-state';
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
    bringBackAfterCrash(doubts, site.context);
    const results = await setAside(doubts.list(), site, runChecks);
    site.context.signal.throwIfAborted();
    await putBackHelpful(doubts, results.filter(hasFailed), site, runChecks);
    return results;
  };
  const checked = doubts.turn.then(check, check);
  doubts.turn = checked;
  return checked;
}

/** A file that has been saved since gets the change too, where the two touch different lines. */
export function bringBackAfterCrash(doubts: Doubts, speaker: Speaker): void {
  for (const doubt of doubts.list().filter(({ isAside }) => isAside)) {
    doubt.edits = doubt.edits.map((edit) => (isDotenv(edit) ? edit : rebaseEdit(edit)));
    bringBack(doubt, speaker);
  }
  doubts.record();
}

async function setAside<T>(
  aside: Doubt[],
  { workspace, context }: NxSite,
  work: () => Promise<T>,
): Promise<T> {
  const doubts = doubtsOf(workspace);
  const edits = aside.flatMap((doubt) => doubt.edits);
  for (const doubt of aside) doubt.isAside = true;
  doubts.record();
  const bringBackDotenv = keepDotenvSafe(workspace, edits.filter(isDotenv));
  writeStates(edits, 'before');
  try {
    return await work();
  } finally {
    bringBackDotenv();
    for (const doubt of aside) bringBack(doubt, context);
    doubts.record();
  }
}

function bringBack(doubt: Doubt, { logger }: Speaker): void {
  const others = doubt.edits.filter((edit) => !isDotenv(edit));
  const rewritten = others.filter(({ file, before }) => !isSameState(readState(file), before));
  writeStates(
    others.filter((edit) => !rewritten.includes(edit)),
    'after',
  );
  doubt.isAside = false;
  const replaced = rewritten.filter(({ file, after }) => !isSameState(readState(file), after));
  if (replaced.length > 0)
    logger.warn(
      `${nameEdits(replaced)} was written again while its earlier change was set aside, and lacks that change. If it was yours: knack apply ${doubt.rescue} --into <folder>`,
    );
}

/** The same edit, made to the file as it is now. It stays as it is if it does not fit there. */
function rebaseEdit(edit: IgnoredEdit): IgnoredEdit {
  const { before, after } = edit;
  const saved = readState(edit.file);
  if (!before || !after || !saved || [before, after, saved].some(({ stats }) => isLinkMode(stats.mode)))
    return edit;
  const merged = mergeLines({ base: before.content, saved: saved.content, edited: after.content });
  if (merged.isOverruled || merged.content.equals(after.content)) return edit;
  return { ...edit, before: saved, after: { ...saved, content: merged.content } };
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
  for (const doubt of all) Object.assign(doubt, { isTried: true, isInherited: false });
  doubts.record();
}

/** How many errors some failures have in later results. One that did not run again has those that it had. */
function countErrors(failures: CheckResult[], results: CheckResult[]): number {
  const counts = failures.map((failure) => {
    const result = results.find(({ id }) => id === failure.id);
    return result && (hasPassed(result) || hasFailed(result)) ? result.errors.length : failure.errors.length;
  });
  return counts.reduce((total, count) => total + count, 0);
}
