import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlessMissing } from '#disk';
import { relocate, relocateThroughLinks } from './ways-back';

/** Package managers write the workspace's absolute path into these. */
const HOLDS_ROOT = /^(\.modules\.yaml|\.pnpm-workspace-state.*\.json)$/;
const LARGEST_SHIM = 64 * 1024;

export interface Mirroring {
  origin: string;
  root: string;
  /** When the last mirroring of this worktree began and ended. A file untouched since on both sides is in step. */
  last?: { startedAt: number; endedAt: number };
}

/**
 * Makes a path of the worktree a copy of the same path in the origin, and leaves alone what already is.
 * Files are copied, by reflink where the file system has them. A hard link would be quicker, but a
 * tool that edits a file in place would edit the user's too.
 */
export function mirror(mirroring: Mirroring, path: string, { mayExist = true } = {}): void {
  const { origin, root, last } = mirroring;
  const [from, to] = [join(origin, path), join(root, path)];
  const source = fs.lstatSync(from, { throwIfNoEntry: false });
  let copy = mayExist ? fs.lstatSync(to, { throwIfNoEntry: false }) : undefined;
  if (copy && !(source?.isDirectory() && copy.isDirectory())) {
    if (
      source &&
      last &&
      source.ctimeMs < last.startedAt &&
      copy.ctimeMs <= last.endedAt &&
      isCopyOf(source, copy)
    )
      return;
    fs.rmSync(to, { recursive: true, force: true });
    copy = undefined;
  }
  // The user may be installing as we copy. What vanishes under us is no longer theirs to mirror.
  unlessMissing(() => {
    if (source?.isDirectory()) {
      if (!copy) fs.mkdirSync(to, { recursive: true });
      const names = new Set([...fs.readdirSync(from), ...(copy ? fs.readdirSync(to) : [])]);
      if (basename(path) === 'node_modules') names.delete('.cache');
      for (const name of names) mirror(mirroring, join(path, name), { mayExist: copy !== undefined });
    } else if (source?.isSymbolicLink()) {
      const target = fs.readlinkSync(from);
      fs.symlinkSync(relocateThroughLinks(target, origin, root), to, 'junction');
      fs.lutimesSync(to, source.atime, source.mtime);
    } else if (source?.isFile()) {
      const isShim = basename(dirname(path)) === '.bin' && source.size <= LARGEST_SHIM;
      if (isShim || HOLDS_ROOT.test(basename(path))) {
        const latin1 = (text: string) => Buffer.from(text).toString('latin1');
        const text = relocate(fs.readFileSync(from, 'latin1'), latin1(origin), latin1(root));
        fs.writeFileSync(to, text, { encoding: 'latin1', mode: source.mode });
      } else {
        // Without EXCL Node truncates the new file, and ext4 then writes it to disk as it is closed.
        fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
      }
      fs.utimesSync(to, source.atime, source.mtime);
    }
  });
}

/** A renamed folder brings other files with old ctimes, so the mtime that we copied must match too. */
function isCopyOf(source: fs.Stats, copy: fs.Stats): boolean {
  return (
    source.isFile() === copy.isFile() &&
    Math.abs(source.mtimeMs - copy.mtimeMs) <= 1 &&
    source.size === copy.size
  );
}
