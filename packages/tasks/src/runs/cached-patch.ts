import { join, relative } from 'node:path';
import { z } from 'zod';
import type { Spent } from '#agents';
import {
  decodePatch,
  describeMismatches,
  messageOf,
  planChanges,
  readMemory,
  replaceFile,
  Scope,
  sha256,
  splitByScope,
} from '#core';
import { nameSome } from '../compile/workflow';
import { outputOf } from './nested-nx';
import type { Source } from './origin';
import { type About, PATCH_FILE } from './outputs';
import type { Candidate } from './produce';
import { readPatchText } from './source';
import { isVouchedFor, weakeningsIn } from './weakening';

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
  /** Why it must not be applied. */
  fault?: string;
}

/** Reads a patch that Nx has replayed, as untrusted input. */
export function readCachedPatch(candidate: Candidate): CachedPatch {
  const { place, writes } = candidate.prepared;
  const patch: CachedPatch = { id: 'missing', text: '' };
  try {
    patch.text = readPatchText(outputOf(candidate, PATCH_FILE));
    patch.id = sha256(patch.text);
    const { about, changes, contents } = decodePatch(patch.text, 'it');
    const { runId, spent } = Object(about) as Partial<About>;
    patch.spent = spentSchema.safeParse(spent).data;
    if (typeof runId === 'string' && /^[\w.-]{1,100}$/.test(runId)) patch.id = runId;

    if (readMemory(place).rejected.includes(patch.id)) return { ...patch, fault: 'it was rejected' };
    const outside = splitByScope(changes, new Scope(writes)).outside.map(({ path }) => path);
    if (outside.length > 0) return { ...patch, fault: `it changes ${nameSome(outside)}, outside "writes"` };
    const { mismatches } = planChanges(place.root, changes);
    if (mismatches.length > 0) return { ...patch, fault: describeMismatches(mismatches) };
    const weakened = isVouchedFor(place.stateDir, patch.id, patch.text)
      ? []
      : weakeningsIn(candidate.prepared, { changes, contents });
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
export function keepPatch({ text }: CachedPatch, stateDir: string, runFolder: string): Source {
  const hash = sha256(text);
  const file = join(runFolder, 'patches', `${hash.slice(0, 16)}.json`);
  replaceFile(file, text);
  return { file: relative(stateDir, file), hash };
}
