// Writes new versions wherever the workspace declares their packages.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findInstalled, isManifest, listDependencies } from '#checks';
import { canWriteBack, readSaved, Refusal } from '#disk';
import type { RepairStep } from '#repair';
import { findBumps } from '../packages/bumps';
import { migrationsFileOf } from '../migrations/list';
import { runNxMigrate } from '../migrations/run';
import type { Packages } from '../packages/workspace';
import { planBump } from './plan';
import type { Wanted } from './request';

/** Gives the declarations that it has left as they were. */
export async function bumpManifests(
  wanted: readonly Wanted[],
  packages: Packages,
  step: RepairStep,
): Promise<string[]> {
  const withCompanions = [...wanted];
  for (const dependency of wanted)
    withCompanions.push(...(await askNxForCompanions(dependency, packages, step)));
  const files = new Map(
    packages.listManifests().map((path) => [path, readSaved(join(packages.folder, path)) ?? '']),
  );
  const { texts, held } = planBump(files, withCompanions);
  const [garbled] = [...texts].find(([, text]) => !canWriteBack(text)) ?? [];
  if (garbled)
    throw new Refusal(`${garbled} is not UTF-8 text, and a bump would garble it. Save it as UTF-8`);
  for (const [path, text] of texts) writeFileSync(join(packages.folder, path), text);
  return held;
}

/** A package that ships migrations also says which others move with it. Only Nx reads that right. */
async function askNxForCompanions(
  { name, version }: Wanted,
  { members, read }: Packages,
  step: RepairStep,
): Promise<Wanted[]> {
  const { tree, workspace } = step;
  const installed = findInstalled(name, 'package.json', workspace);
  if (!installed || !migrationsFileOf(installed) || !findInstalled('nx', 'package.json', workspace))
    return [];
  const asked = listDependencies(members, read);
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
  const bumps = findBumps(asked, listDependencies(members, read));
  return bumps.map((bump) => ({ name: bump.name, version: bump.to }));
}
