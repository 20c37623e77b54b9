import { lstatSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ancestorsOf, askGit, decodeName, git, listPaths, readSaved, sha256, unlessMissing } from '#disk';
import type { Objects } from './objects';
import { isSettled } from './scan-cache';

/** HEAD and the index of one repository in the tree. */
export interface RepositoryState {
  branch?: string;
  commit?: string;
  /** Names what is staged. The index's bytes will not do, because `git status` rewrites them. */
  staged: string;
  /** Our copy of the index file. */
  index?: string;
  /** Our copies of the staged blobs that no commit holds, which `git gc` prunes once they are unstaged. */
  blobs: string[];
  /** With these two, what git did between two states can be read. A stored state may lack them. */
  reflogLength?: number;
  stashes?: string[];
}

/** What an earlier reading found, valid while the index file and HEAD are as they were. */
export interface KnownRepository {
  signature: string;
  state: RepositoryState;
}

/** A repository as it is now. Nothing here writes to it. */
export class Repository {
  private listing?: Buffer;
  private tracked?: Set<string>;

  private constructor(
    private readonly folder: string,
    readonly indexFile: string,
    readonly commonFolder: string,
  ) {}

  /** Throws where git cannot read the folder as the top of a repository. */
  static open(folder: string): Repository {
    const answer = recently(folder, 'layout', () =>
      git(folder, ['rev-parse', '--show-cdup', '--git-path', 'index', '--git-common-dir']).toString(),
    );
    const [up, index = '', common = ''] = answer.split('\n');
    if (up) throw new Error(`${join(folder, '.git')} is not a git repository.`);
    return new Repository(folder, resolve(folder, index), resolve(folder, common));
  }

  /** The user's global excludes, then `info/exclude`. */
  excludes(): string {
    const configured = recently(this.folder, 'excludes', () =>
      askGit(this.folder, ['config', '--path', 'core.excludesFile']),
    );
    const global =
      configured ?? join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
    return [resolve(this.folder, global), join(this.commonFolder, 'info/exclude')]
      .map((file) => readSaved(file) ?? '')
      .join('\n');
  }

  ignoresCase(): boolean {
    const ask = () => askGit(this.folder, ['config', '--type=bool', 'core.ignoreCase']);
    return recently(this.folder, 'case', ask) === 'true';
  }

  /** Whether git tracks this path or something below it. */
  tracks(path: string): boolean {
    return (this.tracked ??= trackedIn(this.folder, this.indexFile)).has(path);
  }

  read(objects: Objects, known?: KnownRepository): KnownRepository {
    waitWhileLocked(this.indexFile);
    const { branch, commit } = this.head();
    const stat = statSync(this.indexFile, { throwIfNoEntry: false, bigint: true });
    const signature = [branch, commit, stat?.ino, stat?.size, stat?.ctimeNs, ...this.stampLogs()].join();
    if (known?.signature === signature) return known;
    const index = stat && objects.putFile(this.indexFile, Number(stat.size));
    const blobs = this.uncommittedBlobs(commit).map((blob) => objects.put(blob));
    const history = { reflogLength: measureReflog(this.folder), stashes: listStashes(this.folder) };
    return { signature, state: { branch, commit, staged: sha256(this.entries()), index, blobs, ...history } };
  }

  /** Whether git may have been rewriting files at some time since then. */
  hasWrittenIndexSince(time: number): boolean {
    return (statSync(this.indexFile, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= time;
  }

  private stampLogs(): (bigint | undefined)[] {
    const own = dirname(this.indexFile);
    const files = [join(own, 'logs/HEAD'), join(this.commonFolder, 'logs/refs/stash')];
    const tables = [own, this.commonFolder].map((folder) => join(folder, 'reftable/tables.list'));
    return [...files, ...tables]
      .map((file) => statSync(file, { throwIfNoEntry: false, bigint: true }))
      .flatMap((stat) => [stat?.ctimeNs, stat?.size]);
  }

  /** Two calls of git would be most of a small tree's snapshot, so the plain cases are read from its files. */
  private head(): { branch?: string; commit?: string } {
    const read = (...path: string[]) => {
      const file = join(...path);
      return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? (readSaved(file) ?? '') : '';
    };
    const head = read(dirname(this.indexFile), 'HEAD');
    const branch = /^ref: (refs\/heads\/[\w-]+(?:[/.][\w-]+)*)\n$/.exec(head)?.[1];
    // A pooled copy has its branches in `packed-refs`, as has any repository after `git gc`.
    const readBranch = (name: string) =>
      lstatSync(join(this.commonFolder, name), { throwIfNoEntry: false })
        ? read(this.commonFolder, name)
        : findPacked(read(this.commonFolder, 'packed-refs'), name);
    const commit = /^([\da-f]{40,64})\n$/.exec(branch ? readBranch(branch) : head)?.[1];
    if (commit) return { branch, commit };
    return {
      branch: askGit(this.folder, ['symbolic-ref', '-q', 'HEAD']),
      commit: askGit(this.folder, ['rev-parse', '-q', '--verify', 'HEAD']),
    };
  }

  private entries(): Buffer {
    return (this.listing ??= git(this.folder, ['ls-files', '-z', '--stage', '-v']));
  }

  private uncommittedBlobs(commit: string | undefined): Buffer[] {
    const rows = commit
      ? git(this.folder, ['diff-index', '--cached', '--raw', '-z', commit])
      : this.entries();
    const row = commit ? /(?:^|\0):\d+ 1[02]\d+ \w+ (\w+) /g : /(?:^|\0)\S 1[02]\d+ (\w+) /g;
    const ids = new Set(Array.from(rows.toString('latin1').matchAll(row), (match) => match[1]));
    if (ids.size === 0) return [];
    const batch = git(this.folder, ['cat-file', '--batch'], { input: `${[...ids].join('\n')}\n` });
    const blobs = [];
    for (let at = 0; at < batch.length;) {
      const start = batch.indexOf('\n', at) + 1;
      const size = Number(batch.toString('latin1', at, start).split(' ')[2] ?? -1);
      if (size >= 0) blobs.push(batch.subarray(start, start + size));
      at = start + size + 1;
    }
    return blobs;
  }
}

/** What the branch's own file would hold. It is empty if the branch is not listed. */
function findPacked(packedRefs: string, branch: string): string {
  const end = packedRefs.indexOf(` ${branch}\n`);
  return end < 0 ? '' : `${packedRefs.slice(packedRefs.lastIndexOf('\n', end) + 1, end)}\n`;
}

/** A checkout holds the index's lock while it rewrites files. A lock that is older is a commit's, waiting for its message. */
const CHECKOUT_MS = 2000;

function waitWhileLocked(indexFile: string): void {
  const lockedAt = () => statSync(`${indexFile}.lock`, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (const from = Date.now(); Date.now() - Math.min(lockedAt(), from) < CHECKOUT_MS;)
    Atomics.wait(pause, 0, 0, 10);
}

export function measureReflog(folder: string): number {
  return Number(askGit(folder, ['rev-list', '--walk-reflogs', '--count', 'HEAD', '--']) ?? 0);
}

function listStashes(folder: string): string[] {
  return (
    askGit(folder, ['rev-list', '--walk-reflogs', 'refs/stash', '--'])?.split('\n').filter(Boolean) ?? []
  );
}

const listings = new Map<string, { stamp: string; tracked: Set<string> }>();

/** The tracked files and their folders. The many runs of one process ask git only when the index has changed. */
function trackedIn(folder: string, indexFile: string): Set<string> {
  const stat = statSync(indexFile, { throwIfNoEntry: false });
  const stamp = stat && isSettled(stat.ctimeMs, Date.now()) && [stat.ino, stat.size, stat.ctimeMs].join();
  const known = listings.get(indexFile);
  if (known && known.stamp === stamp) return known.tracked;
  const tracked = new Set<string>();
  for (const file of decodeName(git(folder, ['ls-files', '-z'])).split('\0')) {
    tracked.add(file);
    if (!tracked.has(file.slice(0, file.lastIndexOf('/'))))
      ancestorsOf(file).forEach((up) => tracked.add(up));
  }
  if (stamp) listings.set(indexFile, { stamp, tracked });
  return tracked;
}

const FRESH_MS = 1000;
const answers = new Map<string, { stamp: string; at: number; answer: unknown }>();

/** Snapshots come in bursts, and git need not be asked again while the repository's own files are untouched. */
function recently<T>(folder: string, question: string, ask: () => T): T {
  const stamp = ['.git', '.git/HEAD', '.git/config']
    .map((path) => unlessMissing(() => statSync(join(folder, path), { bigint: true }).ctimeNs))
    .join();
  const known = answers.get(question + folder);
  if (known?.stamp === stamp && performance.now() - known.at < FRESH_MS) return known.answer as T;
  const answer = ask();
  answers.set(question + folder, { stamp, at: performance.now(), answer });
  return answer;
}

export function sameHead(a: RepositoryState, b: RepositoryState | undefined): boolean {
  return a.branch === b?.branch && a.commit === b?.commit;
}

/** The same in all that git commands leave behind, and not only in what is checked out and staged. */
export function sameHistory(a: RepositoryState, b: RepositoryState | undefined): boolean {
  const isSame = sameHead(a, b) && a.staged === b?.staged;
  return isSame && a.reflogLength === b.reflogLength && String(a.stashes) === String(b.stashes);
}

/** By file, the mode, object and stage of each entry that a stored index has. */
export function readIndex(
  folder: string,
  { index }: RepositoryState,
  objects: Objects,
): Map<string, string[]> {
  const entries = new Map<string, string[]>();
  if (!index) return entries;
  const file = join(objects.folder, `${process.pid}.index.tmp`);
  writeFileSync(file, objects.read(index), { mode: 0o600 });
  const rows = listPaths(folder, ['ls-files', '-z', '--stage'], { env: { GIT_INDEX_FILE: file } });
  rmSync(file);
  for (const row of rows) {
    const tab = row.indexOf('\t');
    const path = row.slice(tab + 1);
    entries.set(path, [...(entries.get(path) ?? []), row.slice(0, tab)]);
  }
  return entries;
}
