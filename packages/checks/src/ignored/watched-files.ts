// The ignored files that a check could read. Caches, logs, notes and binary data are none, and are never touched.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { childOf, hasCode } from '#disk';

const LARGEST_CODE = 16 * 2 ** 20;
const LARGEST_DATA = 2 ** 20;
const CODE =
  /\.([cm]?[jt]sx?|jsonc?|tsbuildinfo|vue|svelte|astro|s?css|graphql|gql|proto|snap|pyi?|go|rs|java|kt|cs|rb|php)$/;
const NEVER_READ =
  /\.(log|out|md|map|pid|lock|sw[a-p]|tmp|png|jpe?g|gif|webp|woff2?|zip|gz|node|so|o|pyc|class)$|~$/;
const OF_A_TOOL =
  /^(__pycache__|\.(.*cache|nx|knack|git|tmp|vite.*|turbo|angular|gradle|idea|vscode|history|claude|codex|gemini|opencode))$/;
const PACKAGES = /(^|\/)node_modules\//;

export function isOfPackages(path: string): boolean {
  return PACKAGES.test(path);
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** The files and links at and below some ignored paths of a tree. */
export function listWatchedFiles(root: string, ignoredPaths: readonly string[]): Map<string, Stats> {
  const files = new Map<string, Stats>();
  const queue = [...ignoredPaths];
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    const name = basename(path);
    const stats = OF_A_TOOL.test(name) ? undefined : unlessUnreadable(() => lstatSync(join(root, path)));
    if (stats?.isDirectory()) {
      for (const child of listChildren(root, path)) queue.push(childOf(path, child));
    } else if (stats?.isSymbolicLink() || (stats?.isFile() && isWatched(name, stats))) {
      files.set(path, stats);
    }
  }
  return files;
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

function isWatched(name: string, { size }: Stats): boolean {
  return isCode(name) ? size <= LARGEST_CODE : size <= LARGEST_DATA && !NEVER_READ.test(name);
}
