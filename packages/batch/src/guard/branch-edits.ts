// The edits between a commit and another, or the working tree, read with a few calls of git however many they are.
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, listGitFiles, listPaths, unlessMissing } from '#disk';
import type { FileEdit } from '#guard';

const LARGEST_TEXT = 4 * 2 ** 20;

/** With no `head`, uncommitted and new files count too. */
export function readEdits(root: string, base: string, head?: string): FileEdit[] {
  const changed = listPaths(root, [
    'diff',
    '-z',
    '--name-only',
    '--no-renames',
    '--no-ext-diff',
    base,
    ...(head ? [head] : []),
    '--',
  ]);
  const untracked = head ? [] : listGitFiles(root, 'untracked');
  const paths = [...new Set([...changed, ...untracked])].filter((path) => !path.includes('\n'));
  const before = readAt(root, base, paths);
  const after = head ? readAt(root, head, paths) : paths.map((path) => readOnDisk(root, path));
  return paths.map((path, index) => ({ path, before: before[index], after: after[index] }));
}

export function readOnDisk(root: string, path: string): string | undefined {
  const stat = unlessMissing(() => lstatSync(join(root, path)));
  if (!stat?.isFile()) return undefined;
  return stat.size > LARGEST_TEXT ? standInFor(stat.size) : textOf(readFileSync(join(root, path)));
}

export function readAt(root: string, commit: string, paths: readonly string[]): (string | undefined)[] {
  const output = git(root, ['cat-file', '--batch'], {
    input: paths.map((path) => `${commit}:${path}\n`).join(''),
  });
  let at = 0;
  return paths.map(() => {
    const end = output.indexOf('\n', at);
    const [, type, size] = /^\w+ (\w+) (\d+)$/.exec(output.toString('latin1', at, end)) ?? [];
    const start = end + 1;
    at = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? textOf(output.subarray(start, start + Number(size))) : undefined;
  });
}

function textOf(bytes: Buffer): string {
  return bytes.length > LARGEST_TEXT ? standInFor(bytes.length) : bytes.toString();
}

function standInFor(size: number): string {
  return `${size} bytes`;
}
