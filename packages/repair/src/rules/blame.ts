// Which of the rules' edits did not work, by the errors that the checks then report.
import type { ErrorSite } from '#checks';
import { lastProjectGraph } from '#disk';
import { compareErrors } from '../measure/compare-errors';
import { type CheckedTree, errorsOf, isOfLayout } from '../measure/checked-tree';
import type { RepairStep } from '../step';
import type { Draft, SiteEdit } from './draft';
import { sitesByFile } from './sites';

export interface Blame {
  /** Their own error has stayed, or a new one lies within them. */
  wrong: SiteEdit[];
  /** A new error is elsewhere in their file. */
  suspected: SiteEdit[];
  /** Something else is worse, and nothing says where. */
  isUnexplained: boolean;
}

/** With `formats`, a formatter will have its turn, so the errors of layout count against no edit. */
export function assignBlame(
  draft: Draft,
  before: CheckedTree,
  after: CheckedTree,
  step: RepairStep,
  formats: boolean,
): Blame {
  const difference = compareErrors(before, after, lastProjectGraph(step.workspace, step.context.env));
  const counts = (error: ErrorSite) => !(formats && isOfLayout(error));
  const broken = new Set(difference.broken.filter(counts));
  const fresh = new Set([...broken, ...difference.revealed.filter(counts)].map(({ id }) => id));
  const [old, now] = [sitesByFile(errorsOf(before), step), sitesByFile(errorsOf(after), step)];
  const blame: Blame = { wrong: [], suspected: [], isUnexplained: false };

  for (const [path, { original, text, edits }] of draft.files) {
    const errors = now.get(path) ?? [];
    if (edits.length === 0 || errors.length === 0) continue;
    const [oldAt, nowAt] = [withOffsets(old.get(path) ?? [], original), withOffsets(errors, text)];
    const own = new Set(edits.map(({ site }) => site));
    const within = (all: typeof nowAt, { start, end }: SiteEdit['to']) =>
      all
        .filter(({ offset }) => start <= offset && offset < Math.max(end, start + 1))
        .map(({ error }) => error);
    const wrong = edits.filter(({ site, from, to }) => {
      const left = within(nowAt, to);
      const unmended = within(oldAt, from).filter((one) => one.id === site.id && !own.has(one));
      return (
        left.some(({ id }) => fresh.has(id) && id !== site.id) ||
        left.filter(({ id }) => id === site.id).length > unmended.length
      );
    });
    blame.wrong.push(...wrong);
    const isBroken = errors.map((error) => broken.delete(error)).includes(true);
    if (isBroken && wrong.length === 0) blame.suspected.push(...edits);
  }
  blame.isUnexplained =
    broken.size > 0 || (difference.hidesErrors && !difference.broken.some((error) => !counts(error)));
  return blame;
}

function withOffsets(errors: readonly ErrorSite[], text: string) {
  const starts = [
    text.startsWith('\ufeff') ? 1 : 0,
    ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  return errors.map((error) => ({
    error,
    offset: (starts[(error.line ?? 1) - 1] ?? 0) + (error.column ?? 1) - 1,
  }));
}
