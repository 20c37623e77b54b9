import { lstatSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onDisk, sha256, spawnGit } from '#disk';
import type { Tree } from '../snapshot/tree';
import type { Edits } from './format';
import { readSide } from './sides';

/**
 * Fits edits to files that others have changed since, by a three-way merge. `others` names, for each such path,
 * who changed it. Throws if both changed the same lines.
 */
export function mergeEdits(tree: Tree, edits: Edits, others: Record<string, string>): Edits {
  const contents = { ...edits.contents };
  const changes = edits.changes.map((change) => {
    const { path, before, after } = change;
    if (!Object.hasOwn(others, path) || (before ?? after)?.type === 'folder') return change;
    const conflict = { message: `its edits to ${path} conflict with those of ${others[path]}` };
    const stat = lstatSync(onDisk(tree.root, path), { throwIfNoEntry: false });
    if (!stat?.isFile()) return change;
    const current = readFileSync(onDisk(tree.root, path));
    const found = { type: 'file', mode: stat.mode & 0o7777, hash: sha256(current) } as const;
    if (found.hash === before?.hash) return change;
    if (found.hash === after?.hash) return { path, before: found, after: found };
    if (before?.type !== 'file' || after?.type !== 'file') throw conflict;
    const base = readSide(tree, edits, path, before);
    const theirs = readSide(tree, edits, path, after);
    const merged = base && theirs && mergeTexts(current, base, theirs);
    if (!merged) throw conflict;
    contents[sha256(merged)] = merged.toString('base64');
    return {
      path,
      before: found,
      after: { ...found, mode: before.mode === after.mode ? found.mode : after.mode, hash: sha256(merged) },
    };
  });
  return { changes, contents };
}

function mergeTexts(...versions: [current: Buffer, base: Buffer, other: Buffer]): Buffer | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'knack-merge-'));
  try {
    versions.forEach((content, index) => writeFileSync(join(folder, String(index)), content));
    const { status, stdout } = spawnGit(folder, ['merge-file', '--stdout', '--quiet', '0', '1', '2']);
    return status === 0 ? stdout : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
