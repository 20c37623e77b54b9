import { posix } from 'node:path';
import { type Edits, listFiles, readSide, Scope, toPatterns, treeOf } from '#core';
import { decodeText, isWithin, lastProjectGraph, treePath, type WorkspacePaths } from '#disk';

const ENTRY_POINTS = [
  '**/{index,public,public-api,public_api}.{ts,tsx,mts,cts,js,jsx,mjs,cjs}',
  '**/__init__.py',
];
const EXPORT =
  /^export\s+(?:type\s+)?\{[^}]*\}[^;\n]*|^(?:export|module\.exports|exports\.|__all__|from\s)[^\n]*/gm;
const OTHER_MANIFESTS =
  /^(pyproject\.toml|requirements.*\.txt|Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle(\.kts)?)$/;

/** What some edits reach. */
export interface Impact {
  files: string[];
  /** Those that hold the files, and all that depend on them. */
  projects: string[];
  /** A line for each export of an entry point, and each dependency, that has come or gone. */
  publicApi: string[];
  dependencies: string[];
}

export function impactOf(place: WorkspacePaths, edits: Edits, entryPoints = ENTRY_POINTS): Impact {
  const { changes } = edits;
  const tree = treeOf(place);
  const top = treePath(place.root, place.workspace) ?? '';
  const entries = new Scope(toPatterns(top, entryPoints));
  const files = listFiles(changes).map(({ path }) => path);
  const differing = (matches: (path: string) => boolean, itemsOf: (text: string, path: string) => string[]) =>
    changes
      .filter(({ path }) => matches(path))
      .flatMap(({ path, before, after }) => {
        const [old = [], fresh = []] = [before, after].map((entry) => {
          const bytes = entry?.type === 'file' && readSide(tree, edits, path, entry);
          return bytes ? itemsOf(decodeText(bytes), path) : [];
        });
        const only = (these: string[], those: string[], verb: string) =>
          these.filter((item) => !those.includes(item)).map((item) => `${path} ${verb} ${item}`);
        return [...only(old, fresh, 'loses'), ...only(fresh, old, 'gains')];
      });
  const isManifest = (path: string) =>
    posix.basename(path) === 'package.json' || OTHER_MANIFESTS.test(posix.basename(path));
  return {
    files,
    projects: affectedBy(
      place.workspace,
      files.map((path) => posix.relative(`/${top}`, `/${path}`)),
    ),
    publicApi: differing((path) => entries.contains(path), exportsOf),
    dependencies: differing(isManifest, dependenciesOf),
  };
}

function affectedBy(workspace: string, files: string[]): string[] {
  const projects = lastProjectGraph(workspace).toSorted((a, b) => b.folder.length - a.folder.length);
  const affected = new Set(
    files.flatMap((file) => projects.find(({ folder }) => isWithin(folder, file))?.name ?? []),
  );
  for (const name of affected)
    for (const other of projects) if (other.needs.includes(name)) affected.add(other.name);
  return [...affected].sort();
}

/** The head of each export, without its body or its value. */
function exportsOf(text: string): string[] {
  return Array.from(text.matchAll(EXPORT), ([statement]) =>
    statement
      .replace(/^(export\s+(?:const|let|var)\s[^=]*)=(?:\s*(?:async\s*)?(\(.*?\))[^=]*=>)?.*/, '$1$2')
      .replace(/^(export\b.*\bfunction\b.*?\)[^{]*)\{.*/, '$1')
      .replace(/\s+/g, ' ')
      .replaceAll('"', "'")
      .replace(/,? \}/, ' }')
      .replace(/[\s{;]+$/, ''),
  );
}

function dependenciesOf(text: string, path: string): string[] {
  if (!path.endsWith('package.json'))
    return text.split('\n').flatMap((line) => line.trim().replace(/^#.*/, '') || []);
  try {
    const manifest = Object.entries(Object(JSON.parse(text)) as Record<string, object>);
    return manifest
      .filter(([key]) => /dependencies$/i.test(key))
      .flatMap(([, named]) =>
        Object.entries(Object(named) as object).map(([name, range]) => `${name}@${String(range)}`),
      );
  } catch {
    return ['text that is not JSON'];
  }
}
