// Learns rules from an edit that has passed the guard and the checks.
import type { ErrorSite } from '#checks';
import { learnRules, type Rule } from '#learning';
import { type CheckedTree, errorsOf } from '../measure/checked-tree';
import type { RepairStep } from '../step';
import { sitesByFile } from './sites';

/** Also gives the errors that the edit has mended, as far as they suit rules. */
export function learnFromEdit(
  before: CheckedTree,
  after: CheckedTree,
  step: RepairStep,
): { rules: Rule[]; sites: ErrorSite[] } {
  const { tree } = step;
  const [old, left] = [sitesByFile(errorsOf(before), step), sitesByFile(errorsOf(after), step)];
  const files = tree.edits(before.mark, after.mark).inside.flatMap(({ path, ...sides }) => {
    const countIn = (sites: ErrorSite[] | undefined, { id }: ErrorSite) =>
      sites?.filter((one) => one.id === id).length ?? 0;
    const sites =
      old.get(path)?.filter((site) => countIn(left.get(path), site) < countIn(old.get(path), site)) ?? [];
    if (sites.length === 0 || !sides.before || !sides.after) return [];
    return { path, before: tree.text(sides.before) ?? '', after: tree.text(sides.after) ?? '', sites };
  });
  return { rules: learnRules(files), sites: files.flatMap(({ sites }) => sites) };
}
