import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createScrubber } from '#diagnose';
import { askGit, normaliseText, readFileText, readIfThere, sha256, spawnGit } from '#disk';
import { replace } from '../record/files';
import type { TextChange } from '../record/observation';
import type { LearningPaths } from '../record/paths';

const VERSION = 1;
const MOST_FILES = 2000;
const LARGEST_FILE = 256 * 1024;
const MOST_BYTES = 8 * 2 ** 20;
const PATIENCE_MS = 5000;
const MOST_CHANGES = 60;
const NOT_SOURCE = /(^|\/)(node_modules|\.git|\.nx|\.knack|\.venv|__pycache__)(\/|$)/;

/**
 * The tree as a commit and the files that differ from it. It is for reading a change, not for restoring one:
 * it is small and scrubbed, and needs no lock.
 */
interface ChangedFiles {
  commit?: string;
  branch?: string;
  /** `null` is a deleted file. One that is binary, large or secret has only its hash. */
  files: Record<string, { hash: string; text?: string } | null>;
}

/** Gives its id. There is none if the tree has too many changed files, or git takes longer than `patienceMs`. */
export function saveChangedFiles(
  paths: LearningPaths,
  { patienceMs = PATIENCE_MS, texts = true } = {},
): string | undefined {
  const { root } = paths;
  const listed = existsSync(join(root, '.git')) ? changedFiles(root, patienceMs) : { paths: allFiles(root) };
  if (!listed || listed.paths.length > MOST_FILES) return undefined;
  const { paths: changed, ...head } = listed;
  const { text: scrub } = createScrubber(process.env);
  let room = texts ? MOST_BYTES : MOST_BYTES / 8;
  const files = changed.flatMap((path): [string, ChangedFiles['files'][string]][] => {
    const stat = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stat?.isFile()) return stat ? [] : [[path, null]];
    if (stat.size > LARGEST_FILE || (room -= stat.size) < 0)
      return [[path, { hash: `${stat.size}:${stat.mtimeMs}` }]];
    return [[path, entryOf(path, readFileText(join(root, path)), texts ? scrub : undefined)] as const];
  });
  const json = JSON.stringify({ version: VERSION, ...head, files: Object.fromEntries(files) });
  const id = hashOf(json);
  replace(paths, fileOf(paths, id), json);
  return id;
}

export function loadChangedFiles(paths: LearningPaths, id: string | undefined): ChangedFiles | undefined {
  const { version, ...snapshot } = JSON.parse(
    (id && readIfThere(fileOf(paths, id))) || '{}',
  ) as ChangedFiles & {
    version?: number;
  };
  return version === VERSION ? snapshot : undefined;
}

/** Whether the later one is on another line of history, so that the difference is nobody's fix. */
export function isSwitch(root: string, from: ChangedFiles, to: ChangedFiles): boolean {
  if (from.commit === to.commit || !from.commit || !to.commit) return false;
  return (
    from.branch !== to.branch ||
    askGit(root, ['merge-base', '--is-ancestor', from.commit, to.commit]) === undefined
  );
}

export function changesBetween(root: string, from: ChangedFiles, to: ChangedFiles): TextChange[] {
  const moved = from.commit && to.commit && from.commit !== to.commit;
  const committed = moved
    ? (askGit(root, ['diff-tree', '-r', '--name-only', '-z', `${from.commit}`, `${to.commit}`])?.split(
        '\0',
      ) ?? [])
    : [];
  const differs = (path: string) =>
    moved || from.files[path]?.hash !== to.files[path]?.hash || path in from.files !== path in to.files;
  const paths = [...new Set([...Object.keys(from.files), ...Object.keys(to.files), ...committed])].filter(
    (path) => path && !NOT_SOURCE.test(path) && differs(path),
  );
  return paths.slice(0, MOST_CHANGES * 5).flatMap((path) => {
    const [before, after] = [from, to].map((snapshot) => entryAt(root, snapshot, path));
    if (before?.hash === after?.hash) return [];
    const unread = [before, after].some((entry) => entry && entry.text === undefined);
    return unread ? { path } : { path, before: before?.text, after: after?.text };
  });
}

/** Whether a file is the same in both. */
export function isSameFile(root: string, a: ChangedFiles, b: ChangedFiles, path: string): boolean {
  return entryAt(root, a, path)?.hash === entryAt(root, b, path)?.hash;
}

export function hashOf(text: string): string {
  return sha256(text).slice(0, 24);
}

function entryAt(root: string, { commit, files }: ChangedFiles, path: string) {
  if (Object.hasOwn(files, path)) return files[path] ?? undefined;
  if (!commit) return undefined;
  const { status, stdout } = spawnGit(root, ['cat-file', 'blob', `${commit}:${path}`], {
    timeoutMs: PATIENCE_MS,
  });
  return status === 0 ? entryOf(path, stdout.toString(), createScrubber(process.env).text) : undefined;
}

function entryOf(path: string, stored: string, scrub?: (text: string) => string) {
  const text = normaliseText(stored);
  const readable = text.length <= LARGEST_FILE && !text.includes('\0') && !/(^|\/)\.env/.test(path);
  return { hash: hashOf(text), text: readable ? scrub?.(text) : undefined };
}

function changedFiles(root: string, patienceMs: number) {
  const rows = askGit(
    root,
    [
      'status',
      '--porcelain=v2',
      '--branch',
      '--no-ahead-behind',
      '--no-renames',
      '--untracked-files=all',
      '--ignore-submodules',
      '-z',
    ],
    { timeoutMs: patienceMs },
  )?.split('\0');
  const header = (name: string) => rows?.find((row) => row.startsWith(`# branch.${name} `))?.split(' ')[2];
  const fields: Record<string, number> = { '1': 8, u: 10, '?': 1 };
  const paths = rows?.flatMap((row) =>
    fields[row[0] ?? '']
      ? row
          .split(' ')
          .slice(fields[row[0] ?? ''])
          .join(' ')
      : [],
  );
  const commit = header('oid');
  return (
    paths && {
      commit: commit?.startsWith('(') ? undefined : commit,
      branch: header('head'),
      paths: paths.filter((path) => !NOT_SOURCE.test(path)),
    }
  );
}

function allFiles(root: string): string[] {
  const paths: string[] = [];
  const folders: string[] = [''];
  for (const folder of folders) {
    for (const entry of paths.length + folders.length > MOST_FILES * 2
      ? []
      : readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (NOT_SOURCE.test(path) || /^(dist|build|target|coverage)$/.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else paths.push(path);
    }
  }
  return paths;
}

function fileOf(paths: LearningPaths, id: string): string {
  return join(paths.folder, 'snapshots', `${id}.json`);
}
