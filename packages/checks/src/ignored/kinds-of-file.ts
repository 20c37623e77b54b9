// Which ignored files nobody types in, and which ones a check may read.
import { basename } from 'node:path';
import { isLinkMode, Scope } from '#core';
import { isDotenvName, lastProjectGraph, parentOf, spawnGit, treePath } from '#disk';
import { listOutputs } from '../nx/outputs';
import type { IgnoredEdit } from './file-state';
import { isCode, isOfPackages, type WatchSite } from './watched-files';

type Matcher = (edit: IgnoredEdit) => boolean;

export function isDotenv({ path, before, after }: IgnoredEdit): boolean {
  return (
    isDotenvName(basename(path)) && ![before, after].some((state) => state && isLinkMode(state.stats.mode))
  );
}

/** Packages and declared outputs. A build's record of what is up to date must go back with its outputs. */
export function matchProducts({ workspace, context }: WatchSite): Matcher {
  const graph = lastProjectGraph(workspace, context.env);
  const tasks = graph.flatMap(({ name, targets }) =>
    Object.keys(targets).map((target) => ({ project: name, target })),
  );
  // An output that is a whole project, as a formatter may declare, holds the user's files too.
  const folders = new Set(['', ...graph.map(({ folder }) => folder)]);
  const patterns = tasks.flatMap((task) => listOutputs(graph, task));
  const outputs = new Scope(patterns.filter(({ base, negated }) => !negated && !folders.has(base)));
  return ({ path, file }) =>
    isOfPackages(path) ||
    path.endsWith('.tsbuildinfo') ||
    outputs.contains(treePath(workspace, file) ?? '..');
}

/** Tools find code and `.env` files by themselves. Any other file is read only if the sources name it or its folder. */
export function matchReadable(edits: readonly IgnoredEdit[], root: string): Matcher {
  const isFoundByTools = (edit: IgnoredEdit) => isCode(edit.path) || isDotenv(edit);
  const listNames = ({ path }: IgnoredEdit) => [basename(path), basename(parentOf(path))].filter(Boolean);
  const names = new Set(edits.filter((edit) => !isFoundByTools(edit)).flatMap(listNames));
  if (names.size === 0) return isFoundByTools;

  const sources = ['--untracked', '-I', '--', '.', ':!*ignore', ':!*.md'];
  const input = [...names].join('\n');
  const { status, stdout } = spawnGit(root, ['grep', '-howF', '--no-color', '-f', '-', ...sources], {
    input,
  });
  // Without git there is no telling.
  if (status !== 0 && status !== 1) return () => true;
  const named = new Set(stdout.toString().split('\n'));
  return (edit) => isFoundByTools(edit) || listNames(edit).some((name) => named.has(name));
}
