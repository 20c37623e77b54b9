// Whether an edit takes back what the branch did.
import { exportsOf, parse } from '#syntax';
import type { BranchFile } from './branch';

export type Undoing =
  /** The branch's name is gone, and the base's is back. Such a change is meant, and must be carried through. */
  | { type: 'renames-back'; path: string; from: string; to: string }
  /** Lines are back as the base has them. That may well mend a slip. */
  | { type: 'restores'; path: string };

export function findUndoing(
  { path, atBase, atStart }: BranchFile,
  now: string | undefined,
): Undoing | undefined {
  const [old, meant, left] = [atBase, atStart, now].map((text) => exportedNames(path, text)) as [
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const from = [...meant].find((name) => !old.has(name) && !left.has(name));
  const to = [...old].find((name) => !meant.has(name) && left.has(name));
  if (from && to) return { type: 'renames-back', path, from, to };

  const [base, start, last] = [atBase, atStart, now].map(linesOf) as [Set<string>, Set<string>, Set<string>];
  const isBack = [...base].some((line) => !start.has(line) && last.has(line));
  const added = [...start].filter((line) => !base.has(line));
  const isGone =
    added.length > 0 && added.every((line) => !last.has(line)) && [...last].every((line) => base.has(line));
  return isBack || isGone ? { type: 'restores', path } : undefined;
}

function exportedNames(path: string, text = ''): Set<string> {
  const source = parse(path, text);
  return new Set(source && exportsOf(source));
}

/** A line of brackets alone tells nothing. */
function linesOf(text = ''): Set<string> {
  return new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => /\w/.test(line)),
  );
}
