// What a run keeps on disk about ignored files, so that another process can take over after a kill.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { identify } from '#core';
import { checkVersion, listFolder, readIfThere, replaceFile, treeFolder, type WorkspacePaths } from '#disk';
import type { Copy } from './backup';
import type { Doubt } from './doubts';
import type { FileState, FileStats } from './file-state';

const VERSION = 1;
const DOUBTS = 'doubts.json';

/** Where the user's tree is, and its state. */
export type Place = Pick<WorkspacePaths, 'stateDir' | 'root'>;

/** An agent's call that is under way. */
export interface Call {
  /** From the tree's root. */
  workspace: string;
  /** The ignored paths that it can reach, if not all. */
  only?: string[];
  madeAt: number;
  /** The name of the backup. */
  backup: string;
  copies: [path: string, copy: Copy][];
}

interface StoredState {
  base64: string;
  stats: FileStats;
}

type StoredDoubt = Omit<Doubt, 'edits'> & {
  edits: { path: string; before?: StoredState; after?: StoredState }[];
};

interface DoubtsRecord<Held> {
  owner: ReturnType<typeof identify>;
  doubts: Held[];
}

export function locateRecords({ stateDir, root }: Place): string {
  return join(treeFolder(stateDir, root), 'ignored');
}

/** Gives the file, which is to be removed when the call has been settled. */
export function recordCall(place: Place, runId: string, call: Call): string {
  const file = join(locateRecords(place), `${runId}@${randomUUID()}.call`);
  writeRecord(file, call);
  return file;
}

/** The latest is first, as its copies may hold the edits of a call that began before it. */
export function listCalls(place: Place, runId: string): (Call & { file: string })[] {
  const folder = locateRecords(place);
  const names = listFolder(folder).filter((name) => name.startsWith(`${runId}@`) && name.endsWith('.call'));
  const calls = names.flatMap((name) => {
    const file = join(folder, name);
    const call = readRecord<Call>(file);
    return call ? { ...call, file } : [];
  });
  return calls.sort((left, right) => right.madeAt - left.madeAt);
}

export function removeUnusedBackups(place: Place): void {
  if (!listFolder(locateRecords(place)).some((name) => name.endsWith('.call'))) removeCallsAndBackups(place);
}

export function removeCallsAndBackups(place: Place): void {
  const folder = locateRecords(place);
  for (const name of listFolder(folder))
    if (!name.startsWith(DOUBTS)) rmSync(join(folder, name), { force: true });
}

export function recordDoubts(place: Place, doubts: readonly Doubt[]): void {
  const file = join(locateRecords(place), DOUBTS);
  if (doubts.length === 0) return rmSync(file, { force: true });
  const store = (state?: FileState) =>
    state && { base64: state.content.toString('base64'), stats: state.stats };
  const stored = doubts.map((doubt) => ({
    ...doubt,
    edits: doubt.edits.map(({ path, before, after }) => ({
      path,
      before: store(before),
      after: store(after),
    })),
  }));
  writeRecord(file, { owner: identify(process.pid), doubts: stored } satisfies DoubtsRecord<StoredDoubt>);
}

export function readDoubts(place: Place): DoubtsRecord<Doubt> | undefined {
  const record = readRecord<DoubtsRecord<StoredDoubt>>(join(locateRecords(place), DOUBTS));
  if (!record) return undefined;
  const load = (state?: StoredState) =>
    state && { content: Buffer.from(state.base64, 'base64'), stats: state.stats };
  const doubts = record.doubts.map((doubt) => ({
    ...doubt,
    edits: doubt.edits.map(({ path, before, after }) => ({
      path,
      file: join(place.root, path),
      before: load(before),
      after: load(after),
    })),
  }));
  return { owner: record.owner, doubts };
}

function writeRecord(file: string, content: object): void {
  replaceFile(file, JSON.stringify({ version: VERSION, ...content }));
}

function readRecord<Content>(file: string): Content | undefined {
  const text = readIfThere(file);
  if (text === undefined) return undefined;
  const record = JSON.parse(text) as Content & { version: number };
  checkVersion(record.version, VERSION, file);
  return record;
}
