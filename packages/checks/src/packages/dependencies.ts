// What each member asks for, and what the lockfile gives it.
import { basename, posix } from 'node:path';
import { parentOf } from '#disk';
import type { Installation, Lock, Reader } from './adapters/adapter';
import { type Data, readData, toData } from './adapters/formats';
import { SETTINGS_FILES } from './members';
import { parseOverride, parseSpec } from './specs';

const FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

/** Of a registry. A link, a file or a repository is none. */
export interface Dependency {
  /** The member's, from the installation's folder. */
  manifest: string;
  /** What its code imports. With an alias, that is not the package's name. */
  key: string;
  name: string;
  /** With a catalog looked up. It may be a tag. */
  range: string;
  locked?: string;
  /** Nothing else has a say in it, so an install must give a version within the range. */
  isBinding: boolean;
}

export function readLock({ manager, lockfile }: Installation, read: Reader): Lock | undefined {
  const text = read(basename(lockfile));
  return text === undefined ? undefined : manager.readLock(text);
}

export function listDependencies(manifests: readonly string[], read: Reader, lock?: Lock): Dependency[] {
  const members = manifests.map((manifest) => ({ manifest, data: readData(read, manifest) }));
  const memberNames = new Set(members.map(({ data }) => data.name));
  const root = readData(read, 'package.json');
  const settings = [
    ...SETTINGS_FILES.map((path) => readData(read, path)),
    root,
    toData(root.workspaces),
    toData(root.pnpm),
  ];
  const overrides = settings.flatMap(({ overrides, resolutions }) => [
    ...listOverrides(overrides),
    ...listOverrides(resolutions),
  ]);

  return members.flatMap(({ manifest, data }) => {
    const member = { folder: parentOf(posix.normalize(manifest)), name: String(data.name) };
    const entries = FIELDS.flatMap((field) => Object.entries(toData(data[field])));
    return entries.flatMap(([key, written]): Dependency[] => {
      const spec = lookUp(key, String(written), settings);
      const { name, range } = parseSpec(key, spec);
      if (/[:/]/.test(range)) return [];
      const overriding = overrides.filter((override) => override.name === key || override.name === name);
      const locked = [spec, ...overriding.map((override) => lookUp(key, override.spec, settings))]
        .map((asked) => lock?.find(member, key, asked))
        .find((version) => version !== undefined && /^\d/.test(version));
      if (memberNames.has(name) && locked === undefined) return [];
      const isBinding =
        overriding.length === 0 &&
        !memberNames.has(name) &&
        !(key in toData(data.optionalDependencies)) &&
        entries.filter(([other]) => other === key).length === 1;
      return [{ manifest, key, name, range, locked, isBinding }];
    });
  });
}

function lookUp(key: string, spec: string, settings: readonly Data[]): string {
  if (!spec.startsWith('catalog:')) return spec;
  const title = spec.slice('catalog:'.length).trim() || 'default';
  const entry = settings
    .flatMap(({ catalog, catalogs }) => [title === 'default' ? catalog : undefined, toData(catalogs)[title]])
    .map((catalog) => toData(catalog)[key])
    .find((found) => typeof found === 'string');
  return entry ?? spec;
}

function listOverrides(value: unknown, keys: string[] = []): { name: string; spec: string }[] {
  return typeof value === 'string'
    ? [{ name: parseOverride(keys).name, spec: value }]
    : Object.entries(toData(value)).flatMap(([key, inner]) => listOverrides(inner, [...keys, key]));
}
