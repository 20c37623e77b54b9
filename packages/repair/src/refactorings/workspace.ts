// The workspace and its base, as the comparison of APIs needs them.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { changedFrom, dependenciesOf, isLockfile, ownerOf, readAllAtBase, subjectsOf } from '#checks';
import { Scope } from '#core';
import { listGitFiles, listPaths, readSaved } from '#disk';
import type { ChangedFile, Workspace } from '#refactor';
import { codeFamilyOf } from '#syntax';
import { isGenerated } from '../generated/marks';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath } from '../state/workspace';
import type { Base } from './bases';

const MOST_CHANGED = 5000;

interface Request {
  packages?: ChangedFile[];
  /** Projects that may use anything, whatever the graph says. */
  failed: readonly string[];
  updatedCalls: Workspace['updatedCalls'];
}

/** Gives nothing if no code differs from the base, or none that may be edited was written for it. */
export function openWorkspace(
  step: RepairStep,
  { commit, start, earlier, older = [], hasLater }: Base,
  { packages = [], failed, updatedCalls }: Request,
): Workspace | undefined {
  const { workspace: folder, round } = step;
  const writes = new Scope(step.writes);
  const isInScope = (path: string) => isCode(path) && writes.contains(toTreePath(path, step));
  const between = ['diff', '-z', '--name-only', '--no-renames', '--relative', String(earlier), commit, '--'];
  const written = earlier === undefined ? undefined : new Set(listPaths(folder, between).filter(isInScope));
  if (written?.size === 0) return undefined;

  const read = (path: string) => readSaved(join(folder, path));
  const changed = [...readChanged(commit, read, step), ...packages];
  if (!changed.some(({ path }) => isCode(path))) return undefined;

  const listed = listGitFiles(folder, 'unignored');
  const deleted = new Set(changed.filter(({ after }) => after === undefined).map(({ path }) => path));
  const generated = new Map<string, boolean>();
  const isOfGenerator = (path: string) => {
    if (!generated.has(path)) generated.set(path, isGenerated(toTreePath(path, step), step));
    return generated.get(path) === true;
  };
  const ownPaths = changed.flatMap(({ path, installed }) => (installed ? [] : path));
  const readStartTexts = start ? openTexts(folder, [start], ownPaths) : undefined;
  const grep = ['grep', '-z', '-l', '-I', '-F', '--untracked', '-f', '-'];
  return {
    root: realpathSync(folder),
    changed: new Map(changed.map((file) => [file.path, file])),
    paths: new Set(listed.filter((path) => !deleted.has(path))),
    read,
    search: (texts) => (texts.length > 0 ? listPaths(folder, grep, { input: texts.join('\n') }) : []),
    mayUse: matchDependents(failed, step),
    mayWrite: (path) =>
      (written && isCode(path) ? written.has(path) : writes.contains(toTreePath(path, step))) &&
      !isOfGenerator(path),
    isGenerated: isOfGenerator,
    listSubjects: (path) => subjectsOf(folder, commit, [path]),
    readEarlier: earlier && written ? openTexts(folder, [earlier, ...older], [...written]) : undefined,
    readAtStart: (path) => readStartTexts?.(path)[0],
    updatedCalls,
    hasLaterBase: hasLater,
    types: round.types,
  };
}

/** Gives a file's texts in some commits. Most comparisons never ask. */
function openTexts(folder: string, commits: string[], paths: string[]): Workspace['readEarlier'] {
  let byCommit: Map<string, string>[] | undefined;
  return (path) => {
    byCommit ??= [...new Set(commits)].map((commit) => readAllAtBase(folder, commit, paths));
    return byCommit.flatMap((texts) => (path === undefined ? [...texts.values()] : (texts.get(path) ?? [])));
  };
}

function isCode(path: string): boolean {
  return codeFamilyOf(path) === 'javascript';
}

function readChanged(
  base: string,
  read: Workspace['read'],
  { workspace, context }: RepairStep,
): ChangedFile[] {
  const { paths: differing, isKnown } = changedFrom(workspace, base);
  const paths = isKnown
    ? differing.filter((path) => isCode(path) || (path.endsWith('.json') && !isLockfile(path)))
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
