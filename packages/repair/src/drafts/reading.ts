// What a call has said of the drafts, by what it changed and what it left.
import { note } from '#learning';
import { isSameEdit } from '#rules';
import { describeRule } from '../rules/abstentions';
import type { Repair } from '../state/proposal';
import { getLatest } from '../state/queries';
import type { Draft, RepairState } from '../state/state';
import { useLearning } from '../state/workspace';
import type { Corrections } from './corrections';
import { isByAny, listRules, REFACTORING } from './draft';

interface Reading {
  /** Those that were listed to a reader who then answered. */
  read: readonly Draft[];
  corrections: Corrections;
  /** The files in which the reader's edit has been kept. */
  keptPaths: readonly string[];
}

/** One correction withdraws a rule, and ends the guessing for its cause. Each of its other drafts is then shown again. */
export function noteReading({ read, corrections, keptPaths }: Reading, repair: Repair): void {
  const stage = getLatest(repair.state);
  const wrong = listRules(corrections.faulted);
  withdrawRules(wrong, corrections.faulted, repair);

  // An edit that was not kept may have held a correction.
  const kept = new Set(keptPaths);
  const undone = new Set(corrections.paths.filter((path) => !kept.has(path)));
  const standing = read.filter(
    (draft) => draft.status !== 'rejected' && !isByAny(draft, wrong) && !undone.has(draft.path),
  );
  const rewritten = new Set(corrections.rewritten);
  const settled = new Set([...corrections.rewritten.filter(({ path }) => kept.has(path)), ...standing]);
  const shown = new Set(read);
  const left = stage.unread
    .filter((draft) => !settled.has(draft))
    .toSorted((first, second) => Number(shown.has(first)) - Number(shown.has(second)))
    .map((draft): Draft => {
      if (rewritten.has(draft)) return { ...draft, status: 'rejected' };
      return draft.status !== 'rejected' && isByAny(draft, wrong) ? { ...draft, status: 'suspect' } : draft;
    });

  // The drafts that were not listed stand or fall with those that were.
  const waiting = listRules(left.filter(({ status }) => status === 'due'));
  stage.unread = left.filter((draft) => draft.status !== 'unlisted' || isByAny(draft, waiting));
  stage.unshown = (stage.unshown ?? 0) + left.length - stage.unread.length;
}

/** The summary counts them among the drafts that were read. */
export function warnOfUnshown({ stages }: RepairState): string[] {
  const total = stages.reduce((sum, { unshown = 0 }) => sum + unshown, 0);
  return total > 0
    ? [`The agent read a sample of the drafts and corrected none, so ${total} more stand unread.`]
    : [];
}

function withdrawRules(
  rules: Draft['rules'],
  faulted: readonly Draft[],
  { state: { experience }, step }: Repair,
): void {
  const fresh = rules.filter(
    (rule) => rule.code !== REFACTORING && !experience.withdrawn.some((known) => isSameEdit(known, rule)),
  );
  for (const rule of fresh) {
    step.context.logger.info(`a draft was corrected, so this rule is withdrawn: ${describeRule(rule)}`);
    useLearning(step, (paths) => note(paths, { type: 'withdrawal', ...rule }));
  }
  experience.withdrawn.push(...fresh);
  experience.differing = [...new Set([...experience.differing, ...faulted.flatMap(({ causes }) => causes)])];
}
