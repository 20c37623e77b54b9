// What each member asks for, and what the lockfile gives it.
import { basename, posix } from 'node:path';
import { parentOf } from '#disk';
import type { Installation, Lock, Reader } from './adapters/adapter';
import { readData, toData } from './adapters/formats';
import { type Declared, DEPENDENCY_FIELDS, listDeclared } from './declared';
import { SETTINGS_FILES } from './members';
import { parseSpec } from './specs';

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
  const settings = listSettings(read);
  const overrides = settings.filter(isOverride);

  return members.flatMap(({ manifest, data }) => {
    const member = { folder: parentOf(posix.normalize(manifest)), name: String(data.name) };
    const entries = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(toData(data[field])));
    return entries.flatMap(([key, written]): Dependency[] => {
      const spec = lookUp(key, String(written), settings);
      const { name, range } = parseSpec(key, spec);
      if (/[:/]/.test(range)) return [];
      const overriding = overrides.filter((override) => [key, name].includes(keyOf(override)));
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

export function listOverridden(read: Reader): Set<string> {
  return new Set(listSettings(read).filter(isOverride).map(keyOf));
}

function listSettings(read: Reader): Declared[] {
  return [...SETTINGS_FILES, 'package.json'].flatMap((path) => listDeclared(readData(read, path)));
}

function isOverride({ role }: Declared): boolean {
  return role === 'override' || role === 'narrow-override';
}

function lookUp(key: string, spec: string, settings: readonly Declared[]): string {
  if (!spec.startsWith('catalog:')) return spec;
  const title = spec.slice('catalog:'.length).trim() || 'default';
  const entries = settings.filter(({ isInCatalog, catalog = 'default' }) => isInCatalog && catalog === title);
  return entries.find((entry) => keyOf(entry) === key)?.spec ?? spec;
}

function keyOf({ alias, name }: Declared): string {
  return alias ?? name;
}
