// What an edit did to the errors. Each is followed by its identity and its line, so their number says nothing.
import { hidesOthers } from '#diagnose';
import { groupBy } from '#disk';
import { type ErrorSite, subtractErrors } from '../errors/sites';
import { hasPassed, isBlocked, wasKilled } from '../judge/result';
import { type CheckedTree, countUnlisted, type KnownResult, listErrorsOf } from './checked-tree';
import type { LineMap } from './line-map';

export interface Comparison {
  /** As the earlier tree had them. */
  mended: ErrorSite[];
  /** They were presumed to be gone, and are not. */
  returned: ErrorSite[];
  /** They are seen for the first time. */
  fresh: ErrorSite[];
  /** Those of them that are on a line of the edit, or in a check that had shown all its errors. */
  unhidden: ErrorSite[];
  /** More errors are gone than the edit has put on its own lines. */
  isGain: boolean;
  /** A check that ran to its end is now cut short, and one that ended now hangs. */
  hidesErrors: boolean;
  hangs: boolean;
}

export function compareErrors(before: CheckedTree, after: CheckedTree, lines: LineMap): Comparison {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  const { gone, added } = pairErrors(listErrorsOf(before), listErrorsOf(after), lines);
  const fresh = subtractErrors(
    added,
    before.results.flatMap(({ presumed = [] }) => presumed),
  );
  const freshSet = new Set(fresh);

  const cutShort = after.results.filter((result) => isNewlyCutShort(earlier.get(result.id), result));
  const hiddenIds = new Set(cutShort.flatMap(({ id }) => earlier.get(id)?.errors ?? []).map(({ id }) => id));
  const mended = gone.filter((error) => !hiddenIds.has(error.id) || !lines.follow(error));

  const isAllShown = before.results.every(hasShownAll);
  const inShownChecks = new Set(
    after.results.flatMap((result) => {
      const earlierResult = earlier.get(result.id);
      return (earlierResult ? hasShownAll(earlierResult) : isAllShown) ? result.errors : [];
    }),
  );
  const written = new Set(fresh.filter((error) => lines.isOnWrittenLine(error)));
  return {
    mended,
    returned: added.filter((error) => !freshSet.has(error)),
    fresh,
    unhidden: fresh.filter((error) => written.has(error) || inShownChecks.has(error)),
    isGain:
      mended.length > written.size || (cutShort.length === 0 && countUnlisted(after) < countUnlisted(before)),
    hidesErrors: cutShort.length > 0,
    hangs: cutShort.some(wasKilled),
  };
}

/** One error may keep a tool from judging the rest of its file, and one assertion the rest of its test. */
export function pickCaused(
  { unhidden }: Comparison,
  mended: readonly ErrorSite[],
  lines: LineMap,
): ErrorSite[] {
  const getScope = ({ test, path, check }: ErrorSite) => test ?? path ?? check;
  const scopes = new Set(mended.map(getScope));
  return unhidden.filter((error) => !scopes.has(getScope(error)) || lines.isOnWrittenLine(error));
}

/** A check that is cut short has not shown that its errors are gone. */
export function noteHiddenErrors(before: CheckedTree, results: KnownResult[]): KnownResult[] {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  return results.map((result) => {
    const earlierResult = earlier.get(result.id);
    if (!earlierResult || !isNewlyCutShort(earlierResult, result)) return result;
    return { ...result, presumed: [...(earlierResult.presumed ?? []), ...earlierResult.errors] };
  });
}

/** An error is still there if a like one is on its line. Where that line was rewritten, any new line will do. */
function pairErrors(before: ErrorSite[], after: ErrorSite[], lines: LineMap) {
  const getKey = (id: string, line: number | 'written' | undefined) => `${id}:${line}`;
  const waiting = groupBy(before, (error) => {
    const followed = lines.follow(error);
    return getKey(error.id, followed ? followed.line : 'written');
  });
  const added = after.filter((error) => {
    const key = getKey(error.id, lines.isOnWrittenLine(error) ? 'written' : error.line);
    return waiting.get(key)?.pop() === undefined;
  });
  const unpaired = new Set([...waiting.values()].flat());
  return { gone: before.filter((error) => unpaired.has(error)), added };
}

function hasShownAll(result: KnownResult): boolean {
  return hasPassed(result) || result.diagnosis?.complete === true;
}

function isNewlyCutShort(before: KnownResult | undefined, after: KnownResult): boolean {
  if (!before) return wasKilled(after);
  if (isBlocked(before)) return false;
  const hidesErrors = ({ errors, presumed = [] }: KnownResult) => [...errors, ...presumed].some(hidesOthers);
  if (wasKilled(after) || isBlocked(after)) return after.status !== before.status || !!before.exitCode;
  return after.errors.some(hidesOthers) && !hidesErrors(before);
}
