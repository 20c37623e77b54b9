// The Nx migrations that bumped packages ship, read from the installed packages.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { coerce, compare, gt, lte, satisfies, valid } from 'semver';
import { findInstalled, type InstalledPackage, readJsonObject } from '#checks';
import { isFile, treePath } from '#disk';
import type { Bump } from '../packages/bumps';

export interface Migration {
  package: string;
  name: string;
  version: string;
  description?: string;
  /** Its module, absolute, and the function in that. */
  code?: { module: string; symbol: string };
  /** The file of its instructions for an agent, absolute. */
  prompt?: string;
}

interface Entry {
  version?: unknown;
  description?: string;
  implementation?: string;
  factory?: string;
  prompt?: unknown;
  requires?: Record<string, string>;
}

/** In the order in which Nx runs them. */
export function listMigrations(bumps: readonly Bump[], workspace: string): Migration[] {
  const isMet = ([name, range]: [string, string]) =>
    satisfies(findInstalled(name, 'package.json', workspace)?.version ?? '', range, {
      includePrerelease: true,
    });
  const migrations = bumps.flatMap(({ name, from, to }) => {
    // Nx looks for a migration's code from the workspace's root.
    const installed = findInstalled(name, 'package.json', workspace);
    const file = installed && migrationsFileOf(installed);
    if (!file) return [];
    const { schematics, generators } = readJsonObject(file);
    const entries = Object.entries({ ...Object(schematics), ...Object(generators) } as Record<string, Entry>);
    return entries.flatMap(([key, entry]): Migration[] => {
      const version = valid(String(entry.version)) ?? coerce(String(entry.version))?.version;
      if (
        !version ||
        !gt(version, from) ||
        !lte(version, to) ||
        !Object.entries(entry.requires ?? {}).every(isMet)
      )
        return [];
      const [path, symbol = 'default'] = (entry.implementation ?? entry.factory ?? '').split('#');
      const code = path ? { module: join(realpathSync(dirname(file)), path), symbol } : undefined;
      const prompt =
        typeof entry.prompt === 'string'
          ? fileWithin(installed.folder, join(dirname(file), entry.prompt))
          : undefined;
      return [{ package: name, name: key, version, description: entry.description, code, prompt }];
    });
  });
  return migrations.sort((left, right) => compare(left.version, right.version));
}

export function migrationsFileOf({ folder, manifest }: InstalledPackage): string | undefined {
  const setting = manifest['nx-migrations'] ?? manifest['ng-update'];
  const path =
    typeof setting === 'string' ? setting : (Object(setting) as { migrations?: unknown }).migrations;
  return typeof path === 'string' ? fileWithin(folder, join(folder, path)) : undefined;
}

/** A package must not have any other file of the machine put in a prompt. */
function fileWithin(folder: string, file: string): string | undefined {
  return isFile(file) && treePath(realpathSync(folder), realpathSync(file)) !== undefined ? file : undefined;
}
