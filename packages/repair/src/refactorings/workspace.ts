// The workspace and its base, as the comparison of APIs needs them.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { changedFrom, defaultBaseOf, dependenciesOf, findBase, ownerOf, readAllAtBase } from '#checks';
import { Scope } from '#core';
import { isFile, listPaths, readIfThere } from '#disk';
import type { ChangedFile, Workspace } from '#refactor';
import { codeFamilyOf } from '#syntax';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath } from '../state/workspace';

const MOST_CHANGED = 5000;
const SETTINGS = /(^|\/)(package|project|[tj]sconfig[^/]*)\.json$/;

/** Gives nothing if no code differs from the base. `failed` are projects that may use anything, whatever the graph says. */
export function openWorkspace(
  step: RepairStep,
  packages: ChangedFile[],
  failed: readonly string[],
): Workspace | undefined {
  const { workspace: folder, job, round } = step;
  const read = (path: string) => (isFile(join(folder, path)) ? readIfThere(join(folder, path)) : undefined);
  const changed = [
    ...readChanged(job.base ?? findBase(folder, defaultBaseOf(folder)) ?? 'HEAD', read, step),
    ...packages,
  ];
  if (!changed.some(({ path }) => codeFamilyOf(path) === 'javascript')) return undefined;

  const writes = new Scope(step.writes);
  const listed = listPaths(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const deleted = new Set(changed.filter(({ after }) => after === undefined).map(({ path }) => path));
  const grep = ['grep', '-z', '-l', '-I', '-F', '--untracked', '-f', '-'];
  return {
    root: realpathSync(folder),
    changed: new Map(changed.map((file) => [file.path, file])),
    paths: new Set(listed.filter((path) => !deleted.has(path))),
    read,
    search: (texts) => (texts.length > 0 ? listPaths(folder, grep, { input: texts.join('\n') }) : []),
    mayUse: matchDependents(failed, step),
    mayWrite: (path) => writes.contains(toTreePath(path, step)),
    types: round.types,
  };
}

function readChanged(
  base: string,
  read: Workspace['read'],
  { workspace, context }: RepairStep,
): ChangedFile[] {
  const { paths: differing, isKnown } = changedFrom(workspace, base);
  const paths = isKnown
    ? differing.filter((path) => codeFamilyOf(path) === 'javascript' || SETTINGS.test(path))
    : [];
  if (paths.length > MOST_CHANGED) {
    context.logger.info(
      `the branch changes more than ${MOST_CHANGED} files of code, so no refactoring is looked for`,
    );
    return [];
  }
  const atBase = readAllAtBase(workspace, base, paths);
  return paths.map((path) => ({ path, before: atBase.get(path), after: read(path) }));
}

function matchDependents(failed: readonly string[], step: RepairStep): Workspace['mayUse'] {
  const graph = readGraph(step);
  const owners = new Map<string, string | undefined>();
  const needs = new Map<string, Set<string>>();
  const findOwner = (path: string) => {
    if (!owners.has(path))
      owners.set(path, path.includes('node_modules/') ? undefined : ownerOf(graph, path)?.name);
    return owners.get(path);
  };
  return (path, libraryPath) => {
    const [user, library] = [findOwner(path), findOwner(libraryPath)];
    if (user === undefined || library === undefined || user === library || failed.includes(user)) return true;
    const needed = needs.get(user) ?? new Set(dependenciesOf(graph, user).map(({ name }) => name));
    needs.set(user, needed);
    return needed.has(library);
  };
}
