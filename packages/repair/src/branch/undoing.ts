// Whether an edit takes back what the branch did.
import { exportsOf, parse } from '#syntax';

export interface BranchFile {
  /** From the workspace's root. */
  path: string;
  atBase?: string;
  /** As the run found it. */
  atStart?: string;
}

export type Undoing =
  /** The branch's name is gone, and the base's is back. Such a change is meant, and must be carried through. */
  | { type: 'renames-back'; path: string; from: string; to: string }
  /** Lines are back as the base has them. That may well mend a slip. */
  | { type: 'restores'; path: string };

export function findUndoing(
  { path, atBase, atStart }: BranchFile,
  edited: string | undefined,
): Undoing | undefined {
  const baseExports = listExports(path, atBase);
  const branchExports = listExports(path, atStart);
  const editedExports = listExports(path, edited);
  const from = [...branchExports].find((name) => !baseExports.has(name) && !editedExports.has(name));
  const to = [...baseExports].find((name) => !branchExports.has(name) && editedExports.has(name));
  if (from && to) return { type: 'renames-back', path, from, to };

  const baseLines = listLines(atBase);
  const branchLines = listLines(atStart);
  const editedLines = listLines(edited);
  const isBack = [...baseLines].some((line) => !branchLines.has(line) && editedLines.has(line));
  const added = [...branchLines].filter((line) => !baseLines.has(line));
  const isGone =
    added.length > 0 &&
    added.every((line) => !editedLines.has(line)) &&
    [...editedLines].every((line) => baseLines.has(line));
  return isBack || isGone ? { type: 'restores', path } : undefined;
}

function listExports(path: string, text = ''): Set<string> {
  const source = parse(path, text);
  return new Set(source && exportsOf(source));
}

/** A line of brackets alone tells nothing. */
function listLines(text = ''): Set<string> {
  return new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => /\w/.test(line)),
  );
}
