// The versions that a lockfile names. Only names and versions are read, so one pattern for each manager will do.
import { posix } from 'node:path';

const PATTERNS: Record<string, RegExp> = {
  'package-lock.json': /node_modules\/((?:@[^/"]+\/)?[^/"]+)":\s*\{\s*"version":\s*"([^"]+)"/g,
  'pnpm-lock.yaml': /^ {2}['"]?\/?(@?[^@\s'"]+)@(\d[^('":\s]*)/gm,
  'yarn.lock': /^"?(@?[^@"\s]+)@.*:\r?\n\s+version:? "?([^"\s]+)/gm,
  'bun.lock': /\["(@?[^@"]+)@(\d[^"]*)"/g,
};

/** By package. A lockfile that is no text names none. */
export function lockedVersions(lockfile: string, text = ''): Map<string, string[]> {
  const pattern = PATTERNS[posix.basename(lockfile).replace('npm-shrinkwrap', 'package-lock')];
  const versions = new Map<string, string[]>();
  for (const [, name = '', version = ''] of pattern ? text.matchAll(pattern) : [])
    if (!versions.get(name)?.push(version)) versions.set(name, [version]);
  return versions;
}
