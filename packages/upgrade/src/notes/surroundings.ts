// What a new version asks of the workspace around it. No declaration shows that.
import { satisfies, validRange } from 'semver';
import { type ErrorSite, findInstalled, type InstalledPackage, readDemands, readJsonObject } from '#checks';
import { join } from 'node:path';
import { oneLine } from '#terminal';
import type { Bump } from '../packages/bumps';
import type { Packages } from '../packages/workspace';

const MOST_TYPES = 12;

export function describeSurroundings(
  bumps: readonly Bump[],
  errors: readonly ErrorSite[],
  packages: Packages,
): string[] {
  const dependencies = packages.listDependencies();
  const listOwn = (manifest: string) =>
    dependencies
      .filter((dependency) => [manifest, 'package.json'].includes(dependency.manifest))
      .flatMap(({ key }) => {
        const version = findInstalled(key, manifest, packages.folder)?.version;
        return version ? { key, version } : [];
      });

  const lines = bumps.flatMap(({ name, key, manifest }) => {
    const installed = findInstalled(key, manifest, packages.folder);
    if (!installed) return [];
    const asked = readDemands(installed);
    const unmet = listOwn(manifest).filter(({ key: wanted, version }) => {
      const range = validRange(String(asked[wanted]));
      return range !== null && !satisfies(version, range);
    });
    const isModule = readJsonObject(join(packages.folder, manifest)).type === 'module';
    return [
      ...unmet.map(
        (found) =>
          `${name} asks for ${found.key} ${String(asked[found.key])}, and the workspace has ${found.version}.`,
      ),
      ...(isOnlyModule(installed) && !isModule
        ? [`${name} is an ES module only. An older Node cannot require() it.`]
        : []),
    ];
  });

  const [first] = bumps;
  if (first && errors.some(({ path, file }) => (path ?? file)?.includes('node_modules/'))) {
    const said = errors.map(({ path, file, message }) => `${path ?? file} ${message}`).join();
    const types = listOwn(first.manifest)
      .filter(({ key }) => key === 'typescript' || key.startsWith('@types/'))
      .sort((left, right) => Number(said.includes(right.key)) - Number(said.includes(left.key)))
      .slice(0, MOST_TYPES);
    lines.push(
      `An error in node_modules cannot be mended there. It often comes from an old TypeScript or old types, and the workspace has: ${types.map(({ key, version }) => `${key} ${version}`).join(', ')}.`,
    );
  }
  const offer =
    'You may raise another package in package.json, or remove the @types of one that now has its own.';
  return lines.length > 0 ? [...new Set(lines), offer].map((line) => oneLine(line, 600)) : [];
}

function isOnlyModule({ manifest: { type, exports, main } }: InstalledPackage): boolean {
  return type === 'module' && !/"require"|\.cjs"/.test(JSON.stringify([exports, main]));
}
