// Nx's sync generators, which keep files such as TypeScript's project references in step with the project graph.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { InputError, parseJson, readText } from '#config';
import { CommandError, copyWorkingTree, type Environment, inScratch, linkPackages } from '#core';
import { type NxTask, plainText } from '#diagnose';
import { lastProjectGraph, listFolder, readSaved, treePath } from '#disk';
import type { RunSite } from '../prepare/site';
import { isCi, readNxJson } from './environment';
import { dependenciesOf, type Graph, ownerOf, tasksBefore } from './graph';
import { type NxSite, startNx } from './start';

const TYPESCRIPT = '@nx/js:typescript-sync';

/** Nx refused to run any task. It does so outside CI, where there is no terminal to ask on. */
export function isOutOfSync(output: string): boolean {
  return (
    output.includes('out of sync') &&
    /^\s*NX\s+The workspace is (probably )?out of sync/m.test(plainText(output))
  );
}

/** Whether any generator could have written this file. TypeScript's writes nothing but its own settings. */
export function syncedPaths({ workspace, context }: NxSite): (path: string) => boolean {
  const generators = generatorsOf(workspace, lastProjectGraph(workspace, context.env));
  const hasOther = generators.some((name) => name !== TYPESCRIPT);
  return (path) => hasOther || (generators.length > 0 && isTypeScriptConfig(path));
}

function generatorsOf(workspace: string, graph: Graph): string[] {
  const { globalGenerators = [] } = readNxJson(workspace).sync ?? {};
  const targets = graph.flatMap((one) => Object.values(one.targets));
  return [...globalGenerators, ...targets.flatMap((target) => target.syncGenerators ?? [])];
}

export function isTypeScriptConfig(path: string): boolean {
  return /(^|\/)tsconfig[^/]*\.json$/.test(path);
}

/**
 * Whether we tell Nx not to ask its generators. With no daemon that costs more than most checks, and a copy has none.
 * What our guess misses there is found when the edits are checked in the user's tree.
 */
export function skipsSyncCheck(site: RunSite, graph: Graph): boolean {
  const { workspace, readOnly, graphAt } = site;
  const isRepeat = graphAt !== undefined;
  if (readOnly || isRepeat || !appliesChanges(workspace)) return true;
  const isCopy = site.ownsEdits !== false && site.tree.isolated;
  return isCopy && generatorsOf(workspace, graph).every((name) => name === TYPESCRIPT);
}

/**
 * Whether `nx sync` is worth a start after these tasks have run. Nx does not ask its generators in CI, in a copy or
 * within our pipeline, and the result must be the same there.
 */
export function mayBeOutOfSync(
  tasks: readonly NxTask[],
  workspace: string,
  env: Readonly<Environment>,
  { isCopy = false } = {},
): boolean {
  if (tasks.length === 0) return false;
  const graph = lastProjectGraph(workspace, env);
  const targetsOf = (project: string) => graph.find(({ name }) => name === project)?.targets ?? {};
  const unasked = tasks.flatMap((task) => {
    const targets = targetsOf(task.project);
    if (targets[task.target]?.executor === 'nx-knack:pipeline') return Object.values(targets);
    const all = isCopy || isCi(env) ? [task, ...tasksBefore(graph, task)] : [];
    return all.flatMap(({ project, target }) => targetsOf(project)[target] ?? []);
  });

  const { disabledTaskSyncGenerators: disabled = [] } = readNxJson(workspace).sync ?? {};
  const generators = unasked
    .flatMap((target) => target.syncGenerators ?? [])
    .filter((name) => !disabled.includes(name));
  if (generators.some((name) => name !== TYPESCRIPT)) return true;
  return generators.length > 0 && referencesDiffer(workspace, graph);
}

/** Runs the generators, and throws if that fails. It does nothing where nx.json says not to apply their changes. */
export async function sync(site: NxSite): Promise<void> {
  if (!appliesChanges(site.workspace)) return;
  const result = await startNx(['sync'], site);
  site.context.signal.throwIfAborted();
  if (result.exitCode !== 0) throw new CommandError(result);
}

export function appliesChanges(workspace: string): boolean {
  return readNxJson(workspace).sync?.applyChanges !== false;
}

/**
 * Those of some edited files that `nx sync` would have edited just so. It is tried in a scratch copy, with the
 * files as they were. Paths start at `root`, and a file that was not there has no text.
 */
export function reproducedBySync(
  root: string,
  earlier: ReadonlyMap<string, string | undefined>,
  site: NxSite,
): Promise<string[]> {
  return inScratch(async (scratch) => {
    copyWorkingTree(root, scratch);
    for (const [path, text] of earlier) {
      rmSync(join(scratch, path), { force: true, recursive: true });
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      if (text !== undefined) writeFileSync(join(scratch, path), text);
    }
    linkPackages(root, scratch);

    const workspace = join(scratch, treePath(root, site.workspace) ?? '');
    const env = {
      ...site.env,
      NX_DAEMON: 'false',
      NX_WORKSPACE_ROOT_PATH: workspace,
      NX_CACHE_DIRECTORY: '.nx/cache',
      NX_WORKSPACE_DATA_DIRECTORY: '.nx/workspace-data',
    };
    await startNx(['sync'], { workspace, context: site.context, env }, { once: true });

    const textAt = (folder: string, path: string) => readSaved(join(folder, path));
    return [...earlier.keys()].filter((path) => textAt(scratch, path) === textAt(root, path));
  });
}

/** A guess, which spares most runs a start of Nx: some references do not match the graph. */
function referencesDiffer(workspace: string, graph: Graph): boolean {
  const typed = graph.filter(
    ({ folder }) => folder !== '' && existsSync(join(workspace, folder, 'tsconfig.json')),
  );
  const atRoot = referencesIn(workspace, '', ['tsconfig.json'], graph);
  if (atRoot.has(undefined) || typed.some((project) => !atRoot.has(project))) return true;
  return typed.some((project) => {
    const configs = listFolder(join(workspace, project.folder)).filter(isTypeScriptConfig);
    const referred = referencesIn(workspace, project.folder, configs, graph);
    const allowed = [project, ...dependenciesOf(graph, project.name)];
    const lacksOne = typed.some((other) => project.needs.includes(other.name) && !referred.has(other));
    return lacksOne || [...referred].some((other) => !other || !allowed.includes(other));
  });
}

function referencesIn(workspace: string, folder: string, configs: string[], graph: Graph) {
  const paths = configs.flatMap((name) => {
    try {
      const { data } = parseJson(readText(join(workspace, folder, name), name), name);
      const { references } = Object(data) as { references?: unknown };
      return Array.isArray(references) ? references.map((one) => String(Object(one).path)) : [];
    } catch (error) {
      // A file that cannot be read is for the type check to report.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  const targets = paths.map((path) => posix.join(folder, path));
  const isGone = (path: string) => !existsSync(join(workspace, path));
  return new Set(targets.flatMap((path) => (isGone(path) ? undefined : (ownerOf(graph, path) ?? []))));
}
