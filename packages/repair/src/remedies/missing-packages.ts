import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckResult, installDeclared, InstallError, manifestAt } from '#checks';
import { upFrom } from '#pipeline';
import type { Remedy } from './remedies';
import type { RepairStep } from '../step';

const MISSING =
  /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve|Can't resolve) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g;

/** A package that a manifest declares, and that nobody has installed, needs no agent. */
export function missingPackages(
  { digest }: CheckResult,
  _: unknown,
  { workspace, job, site, context }: RepairStep,
): Remedy[] {
  if (!site.installs || site.readOnly) return [];
  const folders = upFrom(job.folder).map((folder) => join(workspace, folder));
  const declares = (folder: string, name: string) => {
    const { dependencies, devDependencies } = manifestAt(folder, 'package.json');
    return Object.hasOwn({ ...dependencies, ...devDependencies }, name);
  };
  for (const [, name = ''] of digest.matchAll(MISSING)) {
    const holder = folders.find((folder) => declares(folder, name));
    if (!holder || folders.some((folder) => existsSync(join(folder, 'node_modules', name)))) continue;
    const apply = () =>
      installDeclared(join(holder, 'package.json'), `${name} was declared and not installed`, site).catch(
        (error: unknown) => {
          if (!(error instanceof InstallError)) throw error;
          context.logger.warn(error.message);
        },
      );
    return [{ name: 'install', installs: true, apply }];
  }
  return [];
}
