// A workspace's package names what it has built. A compiler that is to see its sources needs them named in that place.
import { posix } from 'node:path';
import { existsOn, readSide, type Side, type Workspace } from '../model/workspace';
import { type Json, readJson } from './json';

const ENTRY_FIELDS = ['exports', 'types', 'typings', 'main', 'module'];
export const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;

/** The manifest with sources for its built files, and nothing if it names none of those. */
export function pointAtSources(manifestPath: string, side: Side, workspace: Workspace): Json | undefined {
  const folder = posix.dirname(manifestPath);
  const manifest = readJson(readSide(manifestPath, side, workspace));
  let isChanged = false;
  const convert = (target: unknown): unknown => {
    if (Array.isArray(target)) return target.map(convert);
    if (target && typeof target === 'object')
      return Object.fromEntries(Object.entries(target).map(([key, inner]) => [key, convert(inner)]));
    const source = typeof target === 'string' ? findSource(target, folder, side, workspace) : undefined;
    isChanged ||= source !== undefined;
    return source ?? target;
  };
  const converted = Object.fromEntries(ENTRY_FIELDS.map((field) => [field, convert(manifest[field])]));
  return isChanged ? { ...manifest, ...converted } : undefined;
}

/** By subpath, the files that a manifest may mean. */
export function listSubpaths(manifest: Json): [subpath: string, targets: string[]][] {
  const listTargets = (target: unknown): string[] =>
    target && typeof target === 'object'
      ? Object.values(target).flatMap(listTargets)
      : [target].filter((text) => typeof text === 'string');
  const subpaths = Object.entries(Object(manifest.exports) as Json).filter(([key]) => key.startsWith('.'));
  if (subpaths.length > 0) return subpaths.map(([subpath, target]) => [subpath, listTargets(target)]);
  return [['.', [...ENTRY_FIELDS.flatMap((field) => listTargets(manifest[field])), 'index.ts']]];
}

/** `./dist/esm/cart/index.d.ts` is built from `./src/cart/index.ts`. */
function findSource(target: string, folder: string, side: Side, workspace: Workspace): string | undefined {
  const exists = (path: string) => existsOn(side, posix.join(folder, path), workspace);
  if (!EXTENSION.test(target) || exists(target)) return undefined;
  const segments = posix.normalize(target).replace(EXTENSION, '').split('/');
  if (segments.at(-1) === '*') return segments[0] === 'src' ? undefined : './src/*.ts';
  const stems = segments.flatMap((_, index) =>
    ['./src/', './'].map((root) => root + segments.slice(index).join('/')),
  );
  return stems.flatMap((stem) => ['.ts', '.tsx', '.mts'].map((extension) => stem + extension)).find(exists);
}
