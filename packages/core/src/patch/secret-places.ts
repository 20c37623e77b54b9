// A later command is not given a run's secrets. It learns them from the stored files, by where they stand in those.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readFileText, replaceFile, treeFolder } from '#disk';
import { noteSecrets } from '../process/secrets';
import type { Change } from '../snapshot/folders';
import type { Tree } from '../snapshot/tree';
import type { Edits, SecretPlaces } from './format';
import { LARGEST_SHOWN } from './render';
import { readSide } from './sides';

/** Stores one place for each secret in each side of some changes. `listSecrets` gives the forms to look for. */
export function markSecrets(tree: Tree, changes: Change[], listSecrets: () => readonly string[]): void {
  if (changes.length === 0) return;
  const stored = recallSecrets(tree, { changes });
  const secrets = listSecrets();
  if (secrets.length === 0) return;
  for (const { path, entry } of listSides(changes)) {
    const bytes = readSide(tree, { changes }, path, entry, LARGEST_SHOWN);
    const places = secrets.flatMap((secret) => {
      const start = bytes?.indexOf(secret) ?? -1;
      return start < 0 ? [] : { start, end: start + Buffer.byteLength(secret) };
    });
    if (places.length > (stored[entry.hash]?.length ?? 0))
      replaceFile(join(folderOf(tree), entry.hash), JSON.stringify(places));
  }
}

/** From now on the scrubbers of this process know the secrets that are marked in some edits. Gives their places. */
export function recallSecrets(tree: Tree, edits: Edits): SecretPlaces {
  const marked = new Set(listFolder(folderOf(tree)));
  const found: SecretPlaces = {};
  for (const { path, entry } of listSides(edits.changes)) {
    const { hash } = entry;
    const stored = marked.has(hash) ? readFileText(join(folderOf(tree), hash)) : '[]';
    const places = [...(JSON.parse(stored) as SecretPlaces[string]), ...(edits.secrets?.[hash] ?? [])];
    if (places.length === 0) continue;
    found[hash] = places;
    const bytes = readSide(tree, edits, path, entry, LARGEST_SHOWN);
    for (const { start, end } of places) noteSecrets({ SECRET: bytes?.subarray(start, end).toString() });
  }
  return found;
}

/** The files that gain a marked secret by some edits. */
export function listGainingSecrets(tree: Tree, edits: Edits): string[] {
  const places = recallSecrets(tree, edits);
  return edits.changes.flatMap(({ path, before, after }) => {
    const marked = after?.type === 'file' ? places[after.hash] : undefined;
    if (!marked) return [];
    const [old, edited] = [before, after].map((entry) => readSide(tree, edits, path, entry, LARGEST_SHOWN));
    return marked.some(({ start, end }) => edited && !old?.includes(edited.subarray(start, end))) ? path : [];
  });
}

/** A mark is named by its file's hash, from which a weak secret could be guessed, so it must not outlive that file. */
export function dropMarks(tree: Tree, live: ReadonlySet<string>): void {
  for (const hash of listFolder(folderOf(tree)))
    if (!live.has(hash)) rmSync(join(folderOf(tree), hash), { force: true });
}

function listSides(changes: readonly Change[]) {
  return changes.flatMap(({ path, before, after }) =>
    [before, after].flatMap((entry) => (entry && entry.type !== 'folder' ? { path, entry } : [])),
  );
}

function folderOf({ stateDir, origin }: Tree): string {
  return join(treeFolder(stateDir, origin), 'secret-places');
}
