// The ways from a copy back to the user's tree: paths in variables and scripts, and links. Each may go through a link.
import { realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { childOf, parentOf, treePath } from '#disk';
import type { Tree } from '../snapshot/tree';

const ABSOLUTE_PATH = /(?<![\w./-])\/[^\s:'"=,;]+/g;

interface Link {
  path: string;
  target: string;
}

/** Replaces one folder by another wherever a path in the text starts with it. */
export function relocate(text: string, origin: string, root: string): string {
  if (!text.includes(origin)) return text;
  const escaped = origin.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return text.replace(new RegExp(`(?<![\\w./-])${escaped}(?![\\w.-])`, 'g'), () => root);
}

/** As `relocate`, and also for a path that reaches the origin through a link. */
export function relocateThroughLinks(text: string, origin: string, root: string): string {
  const paths = [...text.split(delimiter).filter(isAbsolute), ...(text.match(ABSOLUTE_PATH) ?? [])];
  let moved = relocate(text, origin, root);
  for (const path of new Set(paths)) {
    const entrance = findEntrance(origin, path);
    if (entrance) moved = relocate(moved, entrance.alias, join(root, entrance.inside));
  }
  return moved;
}

/** The links among a snapshot's files. */
function listLinks(tree: Tree, hash: string, folder = ''): Link[] {
  return [...tree.folders.list(hash)].flatMap(([name, entry]) => {
    const path = childOf(folder, name);
    if (entry.type === 'link') return { path, target: tree.objects.read(entry.hash).toString() };
    return entry.type === 'folder' && name !== '.git' ? listLinks(tree, entry.hash, path) : [];
  });
}

type LinkInCopy =
  | { leads: 'as-in-origin' }
  | { leads: 'nowhere' }
  | { leads: 'to-origin'; inside: string }
  /** To a folder that holds the user's tree. */
  | { leads: 'above-origin' };

export function followInCopy(origin: string, { path, target }: Link): LinkInCopy {
  const reached = resolve(origin, parentOf(path), target);
  if (!isAbsolute(target))
    return { leads: treePath(origin, reached) === undefined ? 'nowhere' : 'as-in-origin' };

  const entrance = findEntrance(origin, reached);
  if (entrance)
    return { leads: 'to-origin', inside: join(entrance.inside, relative(entrance.alias, reached)) };
  const real = realPathOf(reached);
  return { leads: real && treePath(real, origin) !== undefined ? 'above-origin' : 'as-in-origin' };
}

/** Makes each link of a copy that leads into the user's tree lead into the copy. One that leads above it goes. */
export function turnLinksInward(tree: Tree, hash: string): void {
  for (const link of listLinks(tree, hash)) {
    const found = followInCopy(tree.origin, link);
    if (found.leads !== 'to-origin' && found.leads !== 'above-origin') continue;
    const file = join(tree.root, link.path);
    rmSync(file, { force: true });
    if (found.leads === 'to-origin')
      symlinkSync(relative(dirname(file), join(tree.root, found.inside)) || '.', file);
  }
}

/** The shortest start of a path that is really in the origin, and where in it. */
function findEntrance(origin: string, path: string): { alias: string; inside: string } | undefined {
  const starts: string[] = [];
  for (let start = resolve(path); basename(start); start = dirname(start)) starts.unshift(start);
  for (const alias of starts) {
    const real = realPathOf(alias);
    if (real === undefined) return undefined;
    const inside = treePath(origin, real);
    if (inside !== undefined) return { alias, inside };
  }
  return undefined;
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    // What is no path, or cannot be followed, leads nowhere.
    return undefined;
  }
}
