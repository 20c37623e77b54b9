// A package that a manifest declares, and that nobody has installed, needs no agent.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckResult, installDeclared, manifestAt } from '#checks';
import { upFrom } from '#pipeline';
import type { Proposer, Repair } from '../state/proposal';
import type { RepairStep } from '../state/step';
import { enterProject } from '../state/workspace';
import { watchNewFailures } from './untried';

const MISSING =
  /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve|Can't resolve) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g;

export function proposeInstall({ state, step }: Repair): Proposer {
  const listNewFailures = watchNewFailures(state);
  return async () => {
    const { site, tree } = step;
    const failures = site.installs && !site.readOnly ? listNewFailures() : [];
    const missing = failures.flatMap((failure) => findMissing(failure, enterProject(failure, step)));
    const [first] = missing;
    if (!first) return undefined;
    const listEdits = tree.trackEdits();
    await installDeclared(first.manifest, `${first.name} was declared and not installed`, site);
    const addressed = missing.flatMap(({ failure }) => failure.errors);
    return {
      by: '`install`',
      editor: 'fixer',
      changes: listEdits(),
      isInTree: true,
      addressed,
      depth: 'everything',
    };
  };
}

function findMissing(failure: CheckResult, { workspace, job }: RepairStep) {
  const folders = upFrom(job.folder).map((folder) => join(workspace, folder));
  const declares = (folder: string, name: string) => {
    const { dependencies, devDependencies } = manifestAt(folder, 'package.json');
    return Object.hasOwn({ ...dependencies, ...devDependencies }, name);
  };
  return [...failure.digest.matchAll(MISSING)].flatMap(([, name = '']) => {
    const holder = folders.find((folder) => declares(folder, name));
    const isInstalled = folders.some((folder) => existsSync(join(folder, 'node_modules', name)));
    return holder && !isInstalled ? { name, manifest: join(holder, 'package.json'), failure } : [];
  });
}
