// Which of the rules' edits did not work, by the errors that the checks then report.
import { type CheckedTree, type ErrorSite, isOfLayout, listErrorsOf, type Recheck } from '#checks';
import { diffWordsWithSpace } from 'diff';
import { measureBom } from '#disk';
import type { RepairStep } from '../state/step';
import type { SiteEdit, Sweep } from './apply';
import { groupRuleSites } from './sites';

export interface Blame {
  /** Their own error has stayed, or a new one lies within them. */
  wrong: SiteEdit[];
  /** A new error is elsewhere in their file. */
  suspected: SiteEdit[];
  /** Something else is worse, and nothing says where. */
  isUnexplained: boolean;
}

interface Setting {
  step: RepairStep;
  flaky: readonly string[];
  /** A formatter will have its turn, so the errors of layout count against no edit. */
  formats: boolean;
}

export function assignBlame(
  sweep: Sweep,
  before: CheckedTree,
  after: Recheck,
  { step, flaky, formats }: Setting,
): Blame {
  const { comparison, checked } = after;
  const counts = (error: ErrorSite) => !(formats && isOfLayout(error)) && !flaky.includes(error.id);
  const broken = new Set(comparison.unhidden.filter(counts));
  const freshIds = new Set(comparison.fresh.filter(counts).map(({ id }) => id));
  const earlierByPath = groupRuleSites(listErrorsOf(before), step);
  const laterByPath = groupRuleSites(listErrorsOf(checked), step);
  const blame: Blame = { wrong: [], suspected: [], isUnexplained: false };

  for (const { path, original, text, edits } of sweep.files) {
    const errors = laterByPath.get(path);
    if (!errors) continue;
    const findEarlier = indexByOffset(earlierByPath.get(path) ?? [], original);
    const finished = step.tree.text(step.tree.entryAt(checked.mark, path)) ?? text;
    const findLater = indexByOffset(errors, finished, mapOffsets(finished, text));
    const edited = new Set(edits.map(({ site }) => site));
    const wrong = edits.filter(({ site, from, to }) => {
      const left = findLater(to);
      const unmended = findEarlier(from).filter((error) => error.id === site.id && !edited.has(error));
      return (
        left.some(({ id }) => freshIds.has(id) && id !== site.id) ||
        left.filter(({ id }) => id === site.id).length > unmended.length
      );
    });
    blame.wrong.push(...wrong);
    const isBroken = errors.map((error) => broken.delete(error)).includes(true);
    if (isBroken && wrong.length === 0) blame.suspected.push(...edits);
  }
  blame.isUnexplained = broken.size > 0 || (comparison.hidesErrors && comparison.fresh.every(counts));
  return blame;
}

/** Finds the errors within a span of the text. */
function indexByOffset(
  errors: readonly ErrorSite[],
  text: string,
  move = (offset: number) => offset,
): (span: SiteEdit['to']) => ErrorSite[] {
  const lineStarts = [measureBom(text), ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsets = new Map(
    errors.map((error) => [error, move((lineStarts[(error.line ?? 1) - 1] ?? 0) + (error.column ?? 1) - 1)]),
  );
  const getOffset = (error: ErrorSite) => Number(offsets.get(error));
  return ({ start, end }) =>
    errors.filter((error) => start <= getOffset(error) && getOffset(error) < Math.max(end, start + 1));
}

/** The checks have seen the file as it was formatted, and the edits have their places in the text before that. */
function mapOffsets(from: string, to: string): (offset: number) => number {
  const parts = from === to ? [] : diffWordsWithSpace(from, to);
  return (offset) => {
    let passed = 0;
    let growth = 0;
    for (const { added, removed, value } of parts) {
      if (!added && passed + value.length > offset) return (removed ? passed : offset) + growth;
      if (!added) passed += value.length;
      growth += (Number(added) - Number(removed)) * value.length;
    }
    return offset + growth;
  };
}
