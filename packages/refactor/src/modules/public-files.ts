// The declarations that some entries of an installed package lead to. It may ship another major version beside them.
import { posix } from 'node:path';
import { readJson } from './json';
import { EXTENSION, listSubpaths } from './packages';

const REFERENCE = /(?:from ?|import ?\(?|require\(|path=)["'](\.[^"']*|[^"']*\.d\.ts)["']/g;
const ENDINGS = ['.d.ts', '.d.cts', '.d.mts', '/index.d.ts'];

/** `files` are by their paths in the package, and an entry is `.` or like `./sub`. Where no entry is found, all count. */
export function listPublicFiles(files: ReadonlyMap<string, string>, entries: readonly string[]): Set<string> {
  const find = (path: string) =>
    ENDINGS.map((ending) => posix.normalize(path.replace(EXTENSION, '') + ending)).filter((found) =>
      files.has(found),
    );
  const subpaths = new Map(listSubpaths(readJson(files.get('package.json'))));
  const starts = entries.map((entry) => (subpaths.get(entry) ?? [entry]).flatMap(find));
  if (starts.some((found) => found.length === 0)) return new Set(files.keys());
  const reached = new Set(['package.json', ...starts.flat()]);
  for (const path of reached)
    for (const [, target = ''] of (files.get(path) ?? '').matchAll(REFERENCE))
      for (const next of find(posix.join(path, '..', target))) reached.add(next);
  return reached;
}
