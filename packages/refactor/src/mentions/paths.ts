// Each place where a page names a file that has moved.
import { posix } from 'node:path';
import { ancestorsOf } from '#disk';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { EXTENSION } from '../modules/packages';
import { findFile, isRelative, toRelative } from '../modules/specifiers';
import type { FindRoute, Mention } from './mention';
import type { Page } from './page';
import { looksBack } from './past';

const PATH = /[\w@~$./-]*[\w$]/g;

export function readStem(path: string): string {
  return posix.basename(path).replace(/(\.d)?\.\w+$/, '');
}

export function findPaths(
  page: Page,
  change: Refactoring,
  findRoute: FindRoute,
  workspace: Workspace,
): Mention[] {
  const { path, prose, passages } = page;
  const { before, after } = change;
  const stem = readStem(before.path);
  const name = posix.basename(before.path);
  const isOnlyOne = () => ![...workspace.paths].some((known) => posix.basename(known) === name);
  return [...prose.matchAll(PATH)].flatMap(({ 0: written, index: start }) => {
    if (!written.includes(stem)) return [];
    const place = { change, start, end: start + written.length };
    const route =
      written.includes('/') && /['"]/.test(prose.charAt(start - 1)) ? findRoute(change, written) : undefined;
    const text = route ?? movePath(written, path, change);
    if (text === written || (!route && leadsToFile(written, path, change, workspace))) return [];
    if (text !== undefined) {
      const passage = passages.find(({ end }) => end > start);
      const words = prose.slice(passage?.start, passage?.end).match(PATH);
      const hasNewPath = words?.some((word) => word === text || word === after.path);
      return hasNewPath || looksBack(page, place) ? place : { ...place, text };
    }
    const isEnd =
      `/${before.path}`.endsWith(`/${written}`) &&
      written.endsWith(name) &&
      !`/${after.path}`.endsWith(`/${written}`);
    return written.endsWith(`/${before.path}`) || (isEnd && isOnlyOne()) ? place : [];
  });
}

/** A page may count from its own folder, or from one above it, such as its project's. */
function leadsToFile(
  written: string,
  holder: string,
  { before }: Refactoring,
  workspace: Workspace,
): boolean {
  const folders = isRelative(written) ? [posix.dirname(holder)] : [...ancestorsOf(holder), '.'];
  const hasEnding = written.endsWith(posix.extname(before.path));
  return folders
    .map((folder) => posix.join(folder, written))
    .some((target) => (hasEnding ? workspace.paths.has(target) : findFile('index', target, workspace)));
}

/** From the page's folder or from the workspace's root, and with the ending that it has. */
function movePath(written: string, holder: string, { before, after }: Refactoring): string | undefined {
  const spell = (path: string) => {
    if (written.endsWith(posix.extname(before.path))) return path;
    return path.replace(EXTENSION, EXTENSION.exec(written)?.[0] ?? '');
  };
  // A word with no slash and no ending is no path.
  if (!/[/.]/.test(written)) return undefined;
  if (written.replace(/^\//, '') === spell(before.path))
    return written.replace(spell(before.path), () => spell(after.path));
  if (posix.join(holder, '..', written) !== spell(before.path)) return undefined;
  const relative = spell(toRelative(holder, after.path));
  return isRelative(written) ? relative : relative.replace(/^\.\//, '');
}
