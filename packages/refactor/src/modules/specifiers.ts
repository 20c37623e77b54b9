// How a file might import from another. Which of these lead to the right place is for the compiler to say.
import { posix } from 'node:path';
import { ancestorsOf, isWithin } from '#disk';
import { importsOf, type Source } from '#syntax';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { type Json, readJson } from './json';
import { EXTENSION, listSubpaths, pointAtSources } from './packages';

const ENDINGS = [
  '',
  '.ts',
  '.tsx',
  '.mts',
  '.cts',
  '.d.ts',
  '.js',
  '.jsx',
  '/index.ts',
  '/index.tsx',
  '/index.js',
];

interface Way {
  specifier: string;
  /** A package of the workspace is not linked until it is a dependency, so its entry file is asked in its place. */
  file?: string;
}

interface Move {
  /** The file that imports, and what it has written so far. */
  source: Source;
  written?: string;
  from: string;
  to: string;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}

/** The file that a relative specifier leads to now. */
export function findFile(holder: string, specifier: string, { paths }: Workspace): string | undefined {
  const path = posix.join(holder, '..', specifier);
  return [path, ...ENDINGS.map((ending) => path.replace(EXTENSION, '') + ending)].find((candidate) =>
    paths.has(candidate),
  );
}

/** The best first: a path within a project, and a public name between projects. */
export function listWays({ source, written = '.', from, to }: Move, workspace: Workspace): Way[] {
  const [home, oldProject, newProject] = [source.path, from, to].map((path) =>
    findProjectFolder(path, workspace),
  );
  const depth = written.split('/').length;
  const measureOddness = ({ specifier }: Way) => Math.abs(specifier.split('/').length - depth);
  const named = listNamedWays(to, source.path, workspace).sort(
    (left, right) => measureOddness(left) - measureOddness(right),
  );
  if (workspace.changed.get(to)?.installed) return named;

  const byPath = { specifier: writePath(source, to, written) };
  const prefersPath =
    home === newProject
      ? isRelative(written) || home !== oldProject
      : isRelative(written) && home !== oldProject;
  if (prefersPath) return [byPath, ...named];
  return home === newProject || (isRelative(written) && named.length === 0) ? [...named, byPath] : named;
}

/** A relative specifier, with an extension if the file's others have one. */
function writePath(source: Source, target: string, written = '.'): string {
  const relatives = [written, ...importsOf(source).map(({ from }) => from)].filter(
    (from) => from !== '.' && isRelative(from),
  );
  const example =
    (isRelative(written) && written !== '.' ? written : relatives.find((from) => EXTENSION.test(from))) ?? '';
  const path = toRelative(source.path, target);
  if (/\.[cm]?tsx?$/.test(example)) return path;
  if (EXTENSION.test(example)) return toRuntimePath(path);
  return path.replace(EXTENSION, '').replace(example.endsWith('/index') ? /$^/ : /\/index$/, '');
}

export function toRelative(from: string, target: string): string {
  return posix.relative(posix.dirname(`/${from}`), `/${target}`).replace(/^(?!\.\.\/)/, './');
}

export function toRuntimePath(path: string): string {
  return path.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js');
}

export function listNamedWays(target: string, user: string, workspace: Workspace): Way[] {
  return [...listAliases(target, user, workspace), ...listEntries(target, workspace)];
}

/** From `paths`, in the tsconfigs above the file that imports. */
function listAliases(target: string, user: string, workspace: Workspace): Way[] {
  const project = findProjectFolder(target, workspace);
  const configs = [...ancestorsOf(user), ''].flatMap((folder) =>
    ['tsconfig.json', 'tsconfig.base.json'].map((name) => posix.join(folder, name)),
  );
  return configs
    .filter((config) => workspace.paths.has(config))
    .flatMap((config) => {
      const { baseUrl = '.', paths } = Object(readJson(workspace.read(config)).compilerOptions) as Json;
      return Object.entries(Object(paths) as Json).flatMap(([alias, files]) =>
        [files].flat().flatMap((file) => {
          const path = posix.join(config, '..', String(baseUrl), String(file));
          if (alias.includes('*')) return fillWildcard(alias, path, target);
          return isWithin(project, path) ? [{ specifier: alias }] : [];
        }),
      );
    });
}

function listEntries(target: string, workspace: Workspace): Way[] {
  const folder = findProjectFolder(target, workspace);
  const manifestPath = posix.join(folder, 'package.json');
  const installed = workspace.changed.get(target)?.installed;
  const manifest =
    (!installed && pointAtSources(manifestPath, 'after', workspace)) ||
    readJson(workspace.read(manifestPath));
  const name = installed?.name ?? manifest.name;
  if (typeof name !== 'string' || folder === '') return [];

  const deep: [string, string[]][] = manifest.exports === undefined && installed ? [['./*', ['*']]] : [];
  return [...listSubpaths(manifest), ...deep].flatMap(([subpath, targets]) => {
    const specifier = posix.join(name, subpath);
    const files = targets.map((file) => posix.join(folder, file));
    if (subpath.includes('*'))
      return files
        .flatMap((file) => fillWildcard(specifier, file, target).slice(0, 1))
        .map((way) => ({ ...way, file: target }));
    const file = files.find((candidate) => workspace.paths.has(candidate));
    return installed || file ? { specifier, file: installed ? undefined : file } : [];
  });
}

/** For the file itself, and for each folder above it, whose index may hand it on. */
function fillWildcard(alias: string, pattern: string, target: string): Way[] {
  const [prefix = '', suffix = ''] = pattern.replace(EXTENSION, '').split('*');
  const stem = target.replace(EXTENSION, '');
  const stems = suffix ? [stem] : [stem.replace(/\/index$/, ''), ...ancestorsOf(stem)];
  return stems
    .filter(
      (path) =>
        path.startsWith(prefix) && path.endsWith(suffix) && path.length > prefix.length + suffix.length,
    )
    .map((path) => ({
      specifier: alias.replace('*', () => path.slice(prefix.length, path.length - suffix.length)),
    }));
}
