// The ignored files that a check could read. Caches, logs, notes and binary data are none, and are never touched.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import type { TaskTree } from '#core';
import { childOf, hasCode, isWithin } from '#disk';
import type { RunSite } from '../prepare/site';

const LARGEST_CODE = 16 * 2 ** 20;
const LARGEST_DATA = 2 ** 20;
const CODE =
  /\.([cm]?[jt]sx?|jsonc?|tsbuildinfo|vue|svelte|astro|s?css|graphql|gql|proto|snap|pyi?|go|rs|java|kt|cs|rb|php)$/;
const NEVER_READ =
  /\.(log|out|md|map|pid|lock|sw[a-p]|tmp|png|jpe?g|gif|webp|woff2?|zip|gz|node|so|o|pyc|class)$|~$/;
const OF_A_TOOL =
  /^(__pycache__|\.(.*cache|nx|knack|git|tmp|vite.*|turbo|angular|gradle|idea|vscode|history|claude|codex|gemini|opencode))$/;
const PACKAGES = /(^|\/)node_modules\//;

export type WatchSite = Pick<RunSite, 'tree' | 'workspace' | 'context'>;

export interface Watched {
  /** The outermost ignored paths. */
  paths: string[];
  /** The files and links at and below them. */
  files: Map<string, Stats>;
  /** Git was told to ignore it only during the run, so it could be a source of any kind. */
  isHidden(path: string): boolean;
}

export function isOfPackages(path: string): boolean {
  return PACKAGES.test(path);
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Of all the ignored paths of a tree, or `only` of some. */
export function listWatched(tree: TaskTree, only?: string[]): Watched {
  const { root } = tree;
  const { paths, hidden } = only ? { paths: only, hidden: [] } : tree.listIgnored();
  const isHidden = (path: string) => hidden.some((top) => isWithin(top, path));
  const files = new Map<string, Stats>();
  const queue = [...paths];
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    const name = basename(path);
    const stats = OF_A_TOOL.test(name) ? undefined : unlessUnreadable(() => lstatSync(join(root, path)));
    if (stats?.isDirectory()) {
      for (const child of listChildren(root, path)) queue.push(childOf(path, child));
    } else if (stats?.isSymbolicLink() || (stats?.isFile() && isWatched(name, stats, isHidden(path)))) {
      files.set(path, stats);
    }
  }
  return { paths, files, isHidden };
}

export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'EISDIR')) return undefined;
    throw error;
  }
}

/** Another repository or worktree is somewhere else that the user works. */
function listChildren(root: string, folder: string): string[] {
  const names = unlessUnreadable(() => readdirSync(join(root, folder))) ?? [];
  const isElsewhere = names.includes('.git') && !isOfPackages(folder);
  // Python's environments carry the tag too, and hold packages.
  const isCache = names.includes('CACHEDIR.TAG') && !names.includes('pyvenv.cfg');
  return isElsewhere || isCache ? [] : names;
}

function isWatched(name: string, { size }: Stats, isHidden: boolean): boolean {
  return isHidden || isCode(name) ? size <= LARGEST_CODE : size <= LARGEST_DATA && !NEVER_READ.test(name);
}
