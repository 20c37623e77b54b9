import { join, relative } from 'node:path';
import { z } from 'zod';
import type { Spent } from '#agents';
import { isLockfile } from '#checks';
import {
  decodePatch,
  listFiles,
  listGainingSecrets,
  PatchRefusal,
  planChanges,
  Scope,
  splitByScope,
  treeOf,
} from '#core';
import { messageOf, readCacheState, replaceFile, sha256 } from '#disk';
import { type EditSource, type PreparedProject, readPatchText } from '#work';
import type { PreparedJob } from '#workflow';
import type { PatchFault } from '../failures/failure';
import { type About, PATCH_FILE } from './outputs';
import { outputOf } from './targets';
import { isLocalPatch, weakeningsIn } from './trust';

const amount = z.number().min(0);
const spentSchema = z.object({
  calls: amount,
  turns: amount,
  ms: amount,
  tokens: amount.optional(),
  usd: amount.optional(),
  known: z.object({ tokens: amount, usd: amount }),
});

interface CachedPatch {
  id: string;
  text: string;
  /** What its agents used to make it. */
  spent?: Spent;
  /** This machine did not make it. */
  foreign?: boolean;
  /** Edits that it says a sync made, and that would be refused otherwise. They are made again here. */
  derived?: string[];
  /** Why it must not be applied. */
  fault?: PatchFault;
}

/** Reads a patch that Nx has replayed, as untrusted input. */
export function readCachedPatch(project: PreparedProject, { cachedOnly = false } = {}): CachedPatch {
  const patch: CachedPatch = { id: 'missing', text: '' };
  try {
    patch.text = readPatchText(outputOf(project, PATCH_FILE));
    patch.id = sha256(patch.text);
    patch.fault = examine(patch, project.prepared, cachedOnly);
  } catch (error) {
    const reason = error instanceof PatchRefusal ? error.reason : messageOf(error).replace(/\.$/, '');
    patch.fault = { type: 'unreadable', reason };
  }
  return patch;
}

/** Fills in what the patch says of itself, and gives its fault if it has one. */
function examine(patch: CachedPatch, prepared: PreparedJob, cachedOnly: boolean): PatchFault | undefined {
  const { place, writes } = prepared;
  const { about, ...edits } = decodePatch(patch.text, 'it');
  const { runId, spent, derived } = Object(about) as Partial<About>;
  patch.spent = spentSchema.safeParse(spent).data;
  if (typeof runId === 'string' && /^[\w.-]{1,100}$/.test(runId)) patch.id = runId;
  if (readCacheState(place).rejected.includes(patch.id)) return { type: 'rejected' };

  patch.foreign = !isLocalPatch(place.stateDir, patch.id, patch.text);
  const declared = new Set(z.array(z.string()).safeParse(derived).data);
  const strays = patch.foreign ? splitByScope(edits.changes, new Scope(writes)).outside : [];
  const outside = listFiles(strays).map(({ path }) => path);
  const undeclared =
    outside.length > 0 ? outside.filter((path) => !declared.has(path)) : strays.map(({ path }) => path);
  if (undeclared.length > 0) return { type: 'outside-writes', paths: undeclared };

  const { mismatches } = planChanges(place.root, edits.changes);
  if (mismatches.length > 0) return { type: 'does-not-fit', paths: mismatches };

  const found = patch.foreign ? weakeningsIn(prepared, edits) : [];
  // A lockfile cannot be made again, as the registry may have moved on.
  const doubted = [...outside, ...found.map(({ path }) => path)].filter((path) => !isLockfile(path));
  if (doubted.length > 0) patch.derived = [...new Set(doubted)];
  const weakenings = found.filter(({ path }) => !declared.has(path));
  if (weakenings.length > 0) return { type: 'weakens', weakenings };

  // No secret is in the key, so its value may be an old one. That is no reason where the work cannot be done again.
  const paths = cachedOnly ? [] : listGainingSecrets(treeOf(place), edits);
  return paths.length > 0 ? { type: 'writes-secret', paths } : undefined;
}

/** Copies a patch into a run's folder, where it outlasts Nx's next use of the outputs. */
export function keepPatch({ text }: CachedPatch, stateDir: string, runFolder: string): EditSource {
  const hash = sha256(text);
  const file = join(runFolder, 'patches', `${hash.slice(0, 16)}.json`);
  replaceFile(file, text);
  return { file: relative(stateDir, file), hash };
}
