// A change to a `.env` file is most likely the user's. It comes back whatever happens while it is set aside.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { identify, isSurelyAlive } from '#core';
import { locate, readIfThere, replaceFile, treeFolder, type WorkspacePaths } from '#disk';
import { type IgnoredEdit, readState } from './file-state';

/** One byte to a character, so that any encoding survives. */
const BYTES = 'latin1';

interface Aside {
  owner: ReturnType<typeof identify>;
  files: { file: string; before: string; after: string; mode?: number }[];
}

/** Records the changes on disk, and gives the function that makes them again. */
export function keepDotenvSafe(workspace: string, edits: readonly IgnoredEdit[]): () => void {
  if (edits.length === 0) return () => {};
  const record = findRecord(locate(workspace));
  const files = edits.map(({ file, before, after }) => ({
    file,
    before: before?.content.toString(BYTES) ?? '',
    after: after?.content.toString(BYTES) ?? '',
    mode: after?.stats.mode,
  }));
  const aside: Aside = { owner: identify(process.pid), files };
  replaceFile(record, JSON.stringify(aside));
  return () => bringBack(aside, record);
}

/** After a run was killed during its checks. */
export function recoverDotenv(place: WorkspacePaths): void {
  const record = findRecord(place);
  const text = readIfThere(record);
  const aside = text === undefined ? undefined : (JSON.parse(text) as Aside);
  if (aside && !isSurelyAlive(aside.owner)) bringBack(aside, record);
}

function bringBack({ files }: Aside, record: string): void {
  for (const { file, before, after, mode } of files) {
    const current = readState(file)?.content.toString(BYTES) ?? '';
    writeFileSync(file, mergeSaves(before, after, current), { encoding: BYTES, mode });
  }
  rmSync(record, { force: true });
}

/** Line by line. The later save's new lines come after the earlier one's, and so win. */
function mergeSaves(base: string, earlier: string, later: string): string {
  if (later === base || later === earlier) return earlier;
  const baseLines = base.split('\n');
  const earlierLines = earlier.split('\n');
  const lines = later.split('\n').filter((line) => earlierLines.includes(line) || !baseLines.includes(line));
  const missing = earlierLines.filter((line) => !baseLines.includes(line) && !lines.includes(line));
  const firstNew = lines.findIndex((line) => !baseLines.includes(line));
  return lines.toSpliced(Math.max(0, firstNew), 0, ...missing).join('\n');
}

function findRecord({ stateDir, root }: WorkspacePaths): string {
  return join(treeFolder(stateDir, root), 'dotenv-aside.json');
}
