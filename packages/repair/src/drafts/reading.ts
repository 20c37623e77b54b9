// What a call has said of the drafts, by what it changed and what it left.
import type { ErrorSite } from '#checks';
import { type Change, findHunks } from '#core';
import { groupBy } from '#disk';
import { note } from '#learning';
import { isSameEdit, toMeaning } from '#rules';
import { describeRule } from '../rules/abstentions';
import { splitLines } from '../rules/hunks';
import { groupRuleSites } from '../rules/sites';
import type { Repair } from '../state/proposal';
import { type Draft, getLatest, listOpenErrors } from '../state/state';
import type { RepairStep } from '../state/step';
import { useLearning } from '../state/workspace';
import { isByAny, type Located, locateDrafts } from './draft';

export interface Corrections {
  /** Their lines are now the reader's. */
  rewritten: Draft[];
  /** Those, and the drafts whose files needed more. */
  faulted: Draft[];
  /** The drafted files that it changes, if only in their brackets or their layout. */
  paths: string[];
}

export function findCorrections(changes: readonly Change[], { state, step }: Repair): Corrections {
  const draftsByPath = groupBy(getLatest(state).unread, ({ path }) => path);
  const errorsByPath = groupRuleSites(draftsByPath.size > 0 ? listOpenErrors(state) : [], step);
  const byFile = changes.flatMap((change) => {
    const drafts = draftsByPath.get(change.path);
    return drafts ? compareFile(change, drafts, errorsByPath.get(change.path) ?? [], step) : [];
  });
  return {
    rewritten: byFile.flatMap(({ rewritten }) => rewritten),
    faulted: byFile.flatMap(({ faulted }) => faulted),
    paths: byFile.flatMap(({ paths }) => paths),
  };
}

/** One correction withdraws a rule, and ends the guessing for its cause. Each of its other drafts is then shown again. */
export function noteReading(
  { read, corrections, isKept }: { read: readonly Draft[]; corrections: Corrections; isKept: boolean },
  { state, step }: Repair,
): void {
  const { experience } = state;
  const stage = getLatest(state);
  const wrong = listRules(corrections.faulted);
  const fresh = wrong.filter((rule) => !experience.withdrawn.some((known) => isSameEdit(known, rule)));
  for (const rule of fresh) {
    step.context.logger.info(`a draft was corrected, so this rule is withdrawn: ${describeRule(rule)}`);
    useLearning(step, (paths) => note(paths, { type: 'withdrawal', ...rule }));
  }
  experience.withdrawn.push(...fresh);
  experience.differing = [
    ...new Set([...experience.differing, ...corrections.faulted.flatMap(({ causes }) => causes)]),
  ];

  // An edit that was not kept may have held a correction.
  const unsettled = new Set(isKept ? [] : corrections.paths);
  const standing = read.filter((draft) => !isByAny(draft, wrong) && !unsettled.has(draft.path));
  const settled = new Set([...(isKept ? corrections.rewritten : []), ...standing]);
  const shown = new Set(read);
  const left = stage.unread
    .filter((draft) => !settled.has(draft))
    .toSorted((first, second) => Number(shown.has(first)) - Number(shown.has(second)))
    .map((draft): Draft => (isByAny(draft, wrong) ? { ...draft, status: 'suspect' } : draft));
  // The drafts that were not listed stand or fall with those that were.
  const waiting = listRules(left.filter(({ status }) => status === 'due'));
  stage.unread = left.filter((draft) => draft.status !== 'unlisted' || isByAny(draft, waiting));
}

function listRules(drafts: readonly Draft[]): Draft['rules'] {
  const rules = drafts.flatMap((draft) => draft.rules);
  return [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
}

function compareFile(
  change: Change,
  drafts: Draft[],
  errors: readonly ErrorSite[],
  { tree }: RepairStep,
): Corrections {
  const [oldText = '', text = ''] = [tree.text(change.before), tree.text(change.after)];
  const oldLines = splitLines(oldText);
  const isOnlyLayout = toMeaning(oldText) === toMeaning(text);
  const hunks = (isOnlyLayout ? [] : findHunks(oldLines, splitLines(text))).filter(
    ({ start, end, lines }) => toMeaning(oldLines.slice(start, end).join('')) !== toMeaning(lines.join('')),
  );
  const isCorrected = ({ draft, start, end }: Located) => {
    const touching = hunks.filter((hunk) => hunk.start < Math.max(end, start + 1) && hunk.end > start);
    const meaning = toMeaning(touching.flatMap(({ lines }) => lines).join(''));
    const isStillThere = draft.written.every((code) => meaning.includes(toMeaning(code)));
    // Another error's fix may need the same line, or the same import.
    const isShared = errors.some(
      ({ line = 0 }) => draft.isFurther || touching.some((hunk) => hunk.start < line && line <= hunk.end),
    );
    return touching.length > 0 && !(isShared && isStillThere);
  };
  const rewritten = locateDrafts(drafts, () => change.before, tree)
    .filter(isCorrected)
    .map(({ draft }) => draft);
  const neededMore = rewritten.length === 0 && errors.length === 0 && hunks.length > 0;
  return { rewritten, faulted: neededMore ? drafts : rewritten, paths: [change.path] };
}
