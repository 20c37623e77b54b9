import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodePatch, type Edits, MAX_PATCH_BYTES, readRescue, requireRun, treeOf, workOf } from '#core';
import { type WorkspacePaths, sha256, UsageError } from '#disk';
import type { EditSource } from './origin';

type Where = Pick<WorkspacePaths, 'stateDir' | 'root'>;

export function readSource(place: Where, source: EditSource): Edits {
  const tree = treeOf(place);
  if ('rescue' in source) return readRescue(tree, source.rescue);
  if ('run' in source) return { changes: workOf(tree, requireRun(place.stateDir, source.run).state).inside };
  const file = resolve(place.stateDir, source.file);
  const text = readPatchText(file);
  if (sha256(text) !== source.hash) throw new UsageError(`${file} has changed since it was first applied.`);
  return decodePatch(text, file);
}

export function readPatchText(file: string): string {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat?.isFile()) throw new UsageError(`There is no patch at ${file}.`);
  // Base64 takes four bytes for three.
  if (stat.size > MAX_PATCH_BYTES * 1.5) throw new UsageError(`${file} is larger than any patch can be.`);
  return readFileSync(file, 'utf8');
}
