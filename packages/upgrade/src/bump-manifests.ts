// Writes new versions wherever the workspace declares their packages.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gt, minVersion, satisfies, validRange } from 'semver';
import { findInstalled, isManifest } from '#checks';
import type { RepairStep } from '#repair';
import { findBumps } from './bumps';
import { type Declaration, declarationsIn } from './declarations';
import { runNxMigrate } from './migrate';
import { migrationsFileOf } from './migrations';
import type { Wanted } from './request';
import { listPackageFiles, readerOf } from './workspace';

export async function bumpManifests(wanted: readonly Wanted[], step: RepairStep): Promise<void> {
  const withCompanions = [...wanted];
  for (const dependency of wanted) withCompanions.push(...(await askNxForCompanions(dependency, step)));
  const read = readerOf(step);
  for (const path of listPackageFiles(step).manifests) {
    const text = read(path) ?? '';
    const bumped = withVersions(text, withCompanions);
    if (bumped !== text) writeFileSync(join(step.workspace, path), bumped);
  }
}

/** All else in the file stays as it is written. */
export function withVersions(text: string, wanted: readonly Wanted[]): string {
  return declarationsIn(text).reduceRight((result, declaration) => {
    const version = wanted.find(({ name }) => name === declaration.name)?.version;
    const range = version && rangeFor(declaration, version);
    if (!range) return result;
    const { start, end } = declaration;
    return (
      result.slice(0, start) +
      result.slice(start, end).replace(declaration.range, () => range) +
      result.slice(end)
    );
  }, text);
}

/** An alias is there to keep another version, and `catalog:` or `workspace:` names none. */
function rangeFor({ range, role, isAlias }: Declaration, version: string): string | undefined {
  const lowest = validRange(range) && minVersion(range);
  if (isAlias || !lowest || lowest.version === '0.0.0' || !gt(version, lowest)) return undefined;
  if (role === 'peer') return satisfies(version, range) ? undefined : `${range} || ^${version}`;
  const prefix = /^\d+\.\d+\.\d\S*$/.test(range) ? '' : (/^(~|>=)\S+$/.exec(range)?.[1] ?? '^');
  return prefix + version;
}

/** A package that ships migrations also says which others move with it. Only Nx reads that right. */
async function askNxForCompanions({ name, version }: Wanted, step: RepairStep): Promise<Wanted[]> {
  const { tree, workspace } = step;
  const installed = findInstalled(name, 'package.json', workspace);
  if (!installed || !migrationsFileOf(installed) || !findInstalled('nx', 'package.json', workspace))
    return [];
  const files = listPackageFiles(step);
  const read = readerOf(step);
  const old = new Map(files.manifests.map((path) => [path, read(path)]));
  const before = tree.takeSnapshot();
  step.context.logger.info(`asking Nx what moves with ${name} ${version}`);
  await runNxMigrate([`${name}@${version}`, '--no-interactive'], step);
  // Its list of migrations and its copies of prompts are not needed: those are read from the installed packages.
  const written = tree.changes(before, tree.takeSnapshot());
  tree.discard(
    written
      .filter(
        ({ path }) =>
          !isManifest(path) && /(^|\/)(migrations\.json$|tools(\/ai-migrations(\/|$)|$))/.test(path),
      )
      .filter(({ before: was }) => was?.type !== 'folder'),
  );
  const bumps = findBumps(
    files,
    (path) => old.get(path),
    (path) => (old.has(path) ? read(path) : undefined),
  );
  return bumps.map((bump) => ({ name: bump.name, version: bump.to }));
}
