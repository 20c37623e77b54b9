// What the current branch has changed, with its uncommitted work.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type * as Diff from 'diff';
import { askGit, isFile, listGitFiles, listPaths, readSaved, spawnGit } from '#disk';
import { isLockfile } from '../packages/installation';
import { findBase } from './base';

const LARGEST_TEXT = 2 ** 20;
const MOST_SUBJECTS = 10;
/** A file that differs in more lines than this is only named. */
const MOST_EDITS = 2000;

/**
 * The files that differ from where the branch left a base, with uncommitted and new ones. If git cannot tell, as in a
 * shallow clone, that is all of them.
 */
export function changedFrom(workspace: string, base: string): { paths: string[]; isKnown: boolean } {
  const fork = findBase(workspace, base);
  const tracked = fork
    ? listPaths(workspace, ['diff', '-z', '--name-only', '--no-renames', '--relative', fork, '--'])
    : listGitFiles(workspace, 'tracked');
  return {
    paths: [...tracked, ...listGitFiles(workspace, 'untracked')],
    isKnown: fork !== undefined,
  };
}

/** Paths here start at the workspace's root. A file that the base lacks, or that is no text, has none. */
export function readAtBase(
  workspace: string,
  base: string,
  path: string,
  largest = LARGEST_TEXT,
): string | undefined {
  const { status, stdout } = spawnGit(workspace, ['cat-file', 'blob', `${base}:./${path}`]);
  return status === 0 && stdout.length <= largest && !stdout.includes(0) ? stdout.toString() : undefined;
}

/** The same for many files, with one start of git. */
export function readAllAtBase(
  workspace: string,
  base: string,
  paths: readonly string[],
): Map<string, string> {
  const asked = paths.filter((path) => !/[\r\n]/.test(path));
  const input = asked.map((path) => `${base}:./${path}\n`).join('');
  const output =
    asked.length > 0 ? spawnGit(workspace, ['cat-file', '--batch'], { input }).stdout : Buffer.alloc(0);
  const texts = new Map<string, string>();
  let start = 0;
  for (const path of asked) {
    const headerEnd = output.indexOf('\n', start);
    const [, type, size] = /^\w+ (\w+) (\d+)$/.exec(output.toString('utf8', start, headerEnd)) ?? [];
    start = headerEnd + 1;
    if (type === 'blob') texts.set(path, output.toString('utf8', start, start + Number(size)));
    if (type !== undefined) start += Number(size) + 1;
  }
  return texts;
}

/** Of the branch's commits that touch any of some paths, the latest first. */
export function subjectsOf(workspace: string, base: string, paths: readonly string[]): string[] {
  const range = ['--no-merges', '--no-show-signature', `-${MOST_SUBJECTS}`, `${base}..HEAD`];
  const log = askGit(workspace, ['--literal-pathspecs', 'log', '--format=%s', ...range, '--', ...paths]);
  return log?.split('\n').filter(Boolean) ?? [];
}

/** Gives '' if nothing but the ends of lines differ. */
export function diffTexts(path: string, before: string | undefined, after: string | undefined): string {
  const [old = '', now = ''] = [before, after].map((text) => text?.replaceAll('\r\n', '\n'));
  if (old === now) return '';
  const names = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ] as const;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const { createTwoFilesPatch } = require('diff') as typeof Diff;
  const patch = createTwoFilesPatch(...names, old, now, undefined, undefined, {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  return patch?.replace(/^=+\n/, '') ?? `--- ${names[0]}\n+++ ${names[1]}\n(too many changes to show)\n`;
}

/** The diff of some files against the base, for a prompt. Past a number of characters the rest are only named. */
export function diffFromBase(
  workspace: string,
  base: string,
  paths: readonly string[],
  most: number,
): string {
  const unshown: string[] = [];
  let shown = '';
  for (const path of paths) {
    const file = join(workspace, path);
    const isLarge = isLockfile(path) || (isFile(file) && statSync(file).size > LARGEST_TEXT);
    const now = isLarge ? undefined : readSaved(file);
    const isShown = !isLarge && !now?.includes('\0') && shown.length < most;
    const diff = isShown ? diffTexts(path, readAtBase(workspace, base, path), now) : undefined;
    if (diff === undefined || shown.length + diff.length > most) unshown.push(path);
    else shown += diff;
  }
  return (
    shown + (unshown.length > 0 ? `Changed too, and not shown: ${unshown.slice(0, 200).join(', ')}\n` : '')
  );
}
