// Each place where a page names a file that has moved.
import { posix } from 'node:path';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { EXTENSION } from '../modules/packages';
import { isRelative, toRelative } from '../modules/specifiers';
import { LOOKS_BACK } from './documents';
import type { FindRoute, Mention } from './mention';
import type { Page } from './page';

export function readStem(path: string): string {
  return posix.basename(path).replace(/(\.d)?\.\w+$/, '');
}

export function findPaths(
  { path, prose, code }: Page,
  change: Refactoring,
  findRoute: FindRoute,
  workspace: Workspace,
): Mention[] {
  const { before, after } = change;
  const stem = readStem(before.path);
  const name = posix.basename(before.path);
  const isOnlyOne = () => ![...workspace.paths].some((known) => posix.basename(known) === name);
  return [...prose.matchAll(/[\w@~$./-]*[\w$]/g)].flatMap(({ 0: written, index: start }) => {
    if (!written.includes(stem)) return [];
    const place = { change, start, end: start + written.length };
    const route =
      written.includes('/') && /['"]/.test(prose.charAt(start - 1)) ? findRoute(change, written) : undefined;
    const text = route ?? movePath(written, path, change);
    if (text === written) return [];
    const line = prose.slice(prose.lastIndexOf('\n', start) + 1, start + prose.slice(start).search(/\n|$/));
    const looksBack =
      (!code && LOOKS_BACK.test(path)) ||
      line.includes(after.path) ||
      /\b(moved|formerly|previously|used to be)\b/i.test(line);
    if (text !== undefined) return looksBack ? place : { ...place, text };
    const isEnd =
      `/${before.path}`.endsWith(`/${written}`) &&
      written.endsWith(name) &&
      !`/${after.path}`.endsWith(`/${written}`);
    return written.endsWith(`/${before.path}`) || (isEnd && isOnlyOne()) ? place : [];
  });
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
