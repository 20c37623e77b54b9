import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createResolver, type Resolver } from '#config';
import { isFile, readFileText } from '#disk';
import { familyOf, type Import, importsOf, parse } from '#syntax';

const LARGEST_READ = 2 ** 20;
const MOST_FILES = 500;

/** The files that these scripts import from beside them, at any depth. No script is run. */
export function importedBy(scripts: readonly string[]): string[] {
  const files = new Set(scripts.filter(isFile));
  // Python looks for a module beside the script that was started, whichever file imports it.
  const roots = [...new Set([...files].filter((file) => file.endsWith('.py')).map(dirname))];
  const resolver = createResolver();
  for (const file of files) {
    if (files.size > MOST_FILES || file.includes('node_modules') || statSync(file).size > LARGEST_READ)
      continue;
    for (const found of candidatesIn(file, roots, resolver).filter(isFile)) files.add(found);
  }
  return [...files];
}

function candidatesIn(file: string, pythonRoots: string[], resolver: Resolver): string[] {
  const source = familyOf(file) && parse(file, readFileText(file));
  return (source ? importsOf(source) : []).flatMap((found) => {
    if (familyOf(file) === 'python') return pythonCandidates(file, found, pythonRoots);
    return /^\.\.?(\/|$)/.test(found.from) ? resolver(file, found.from) : [];
  });
}

function pythonCandidates(file: string, { from, bindings }: Import, roots: string[]): string[] {
  const dots = from.length - from.replace(/^\.+/, '').length;
  const folders = dots > 0 ? [resolve(dirname(file), '../'.repeat(dots - 1))] : [dirname(file), ...roots];
  // What is imported from a package may be a module of its own.
  const modules = bindings.map(({ imported }) => `${from}.${imported}`.split(/[.*]/).filter(Boolean));
  return folders.flatMap((folder) => modules.flatMap((parts) => filesOfModule(folder, parts)));
}

/** Importing a module runs each package above it too. */
function filesOfModule(folder: string, parts: string[]): string[] {
  const paths = parts.map((_, index) => resolve(folder, ...parts.slice(0, index + 1)));
  return [`${folder}/__init__.py`, ...paths.flatMap((path) => [`${path}.py`, `${path}/__init__.py`])];
}
