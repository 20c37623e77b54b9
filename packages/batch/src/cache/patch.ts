import { join, relative } from 'node:path';
import { z } from 'zod';
import type { Spent } from '#agents';
import { isLockfile } from '#checks';
import { decodePatch, describeMismatches, listFiles, planChanges, Scope, splitByScope } from '#core';
import { messageOf, readCacheState, replaceFile, sha256 } from '#disk';
import { nameSome } from '#terminal';
import type { PreparedProject } from '../propose/produce';
import type { EditSource } from '../state/origin';
import { readPatchText } from '../state/source';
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

export interface CachedPatch {
  id: string;
  text: string;
  /** What its agents used to make it. */
  spent?: Spent;
  /** This machine did not make it. */
  foreign?: boolean;
  /** Edits that it says a sync made, and that would be refused otherwise. They are made again here. */
  derived?: string[];
  /** Why it must not be applied. */
  fault?: string;
}

/** Reads a patch that Nx has replayed, as untrusted input. */
export function readCachedPatch(project: PreparedProject): CachedPatch {
  const { place, writes } = project.prepared;
  const patch: CachedPatch = { id: 'missing', text: '' };
  try {
    patch.text = readPatchText(outputOf(project, PATCH_FILE));
    patch.id = sha256(patch.text);
    const { about, changes, contents } = decodePatch(patch.text, 'it');
    const { runId, spent, derived } = Object(about) as Partial<About>;
    patch.spent = spentSchema.safeParse(spent).data;
    if (typeof runId === 'string' && /^[\w.-]{1,100}$/.test(runId)) patch.id = runId;

    if (readCacheState(place).rejected.includes(patch.id)) return { ...patch, fault: 'it was rejected' };
    patch.foreign = !isLocalPatch(place.stateDir, patch.id, patch.text);
    const declared = new Set(z.array(z.string()).safeParse(derived).data);
    const strays = patch.foreign ? splitByScope(changes, new Scope(writes)).outside : [];
    const outside = listFiles(strays).map(({ path }) => path);
    const undeclared =
      strays.length > 0 && outside.length === 0
        ? strays.map(({ path }) => path)
        : outside.filter((path) => !declared.has(path));
    if (undeclared.length > 0)
      return { ...patch, fault: `it changes ${nameSome(undeclared)}, outside "writes"` };
    const { mismatches } = planChanges(place.root, changes);
    if (mismatches.length > 0) return { ...patch, fault: describeMismatches(mismatches) };

    const found = patch.foreign ? weakeningsIn(project.prepared, { changes, contents }) : [];
    // A lockfile cannot be made again, as the registry may have moved on.
    const doubted = [...outside, ...found.map(({ path }) => path)].filter((path) => !isLockfile(path));
    if (doubted.length > 0) patch.derived = [...new Set(doubted)];
    const weakened = found.flatMap(({ path, reason }) => (declared.has(path) ? [] : `${path} ${reason}`));
    if (weakened.length === 0) return patch;
    return {
      ...patch,
      fault: `it weakens the checks: ${nameSome(weakened)}. If it may, add the path to the workflow's "allow"`,
    };
  } catch (error) {
    return {
      ...patch,
      fault: messageOf(error).replace(/^it was refused, and nothing was changed: |\.$/g, ''),
    };
  }
}

/** Copies a patch into a run's folder, where it outlasts Nx's next use of the outputs. */
export function keepPatch({ text }: CachedPatch, stateDir: string, runFolder: string): EditSource {
  const hash = sha256(text);
  const file = join(runFolder, 'patches', `${hash.slice(0, 16)}.json`);
  replaceFile(file, text);
  return { file: relative(stateDir, file), hash };
}
