// Reads and writes an ignored file, which no snapshot has.
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { isLinkMode } from '#core';
import { hasCode } from '#disk';
import { isOfPackages, unlessUnreadable } from './watched-files';

export type FileStats = Pick<fs.Stats, 'ino' | 'mode' | 'size' | 'atimeMs' | 'mtimeMs' | 'ctimeMs'>;

export interface FileState {
  /** Of a link, its target. */
  content: Buffer;
  stats: FileStats;
}

/** A file that is not there has no state. */
export interface IgnoredEdit {
  /** From the tree's root. */
  path: string;
  file: string;
  before?: FileState;
  after?: FileState;
}

export function readState(
  file: string,
  stats = unlessUnreadable(() => fs.lstatSync(file)),
): FileState | undefined {
  const read = () => (stats?.isSymbolicLink() ? fs.readlinkSync(file, 'buffer') : fs.readFileSync(file));
  const content = stats && unlessUnreadable(read);
  return stats && content && { content, stats: pickStats(stats) };
}

export function pickStats({ ino, mode, size, atimeMs, mtimeMs, ctimeMs }: FileStats): FileStats {
  return { ino, mode, size, atimeMs, mtimeMs, ctimeMs };
}

export function isSameState(left: FileState | undefined, right: FileState | undefined): boolean {
  if (!left || !right) return left === right;
  return isLinkMode(left.stats.mode) === isLinkMode(right.stats.mode) && left.content.equals(right.content);
}

/** Gives each file one side of its edit. What must go goes first, since a link may stand where a folder did. */
export function writeStates(edits: readonly IgnoredEdit[], side: 'before' | 'after'): void {
  for (const edit of edits.filter((candidate) => !candidate[side])) removeFile(edit);
  for (const edit of edits) if (edit[side]) writeState(edit, edit[side]);
}

function writeState({ path, file }: IgnoredEdit, { content, stats }: FileState): void {
  // pnpm links a file to its store. A write to that very file mends the store too, and one to another would spoil it.
  const isLink = isLinkMode(stats.mode);
  const isSameFile = !isLink && unlessUnreadable(() => fs.lstatSync(file))?.ino === stats.ino;
  if (!isSameFile) fs.rmSync(file, { force: true, recursive: isOfPackages(path) });
  fs.mkdirSync(dirname(file), { recursive: true });
  if (isLink) return fs.symlinkSync(content, file, 'junction');
  fs.writeFileSync(file, content, { mode: stats.mode });
  // An incremental build goes by these times.
  fs.utimesSync(file, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** An empty folder could pass for a package. */
function removeFile({ path, file }: IgnoredEdit): void {
  fs.rmSync(file, { force: true });
  try {
    for (
      let depth = 1, folder = dirname(file);
      depth < path.split('/').length;
      depth++, folder = dirname(folder)
    )
      fs.rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT')) throw error;
  }
}
