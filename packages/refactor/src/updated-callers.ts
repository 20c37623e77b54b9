// The callers and tests that the branch has updated itself. With the errors that they would have had, they are examples.
import { join } from 'node:path';
import { familyOf } from '#syntax';
import type { CompilerError } from '#types';
import { toStandIns, View } from './callers/view';
import type { ApiChange } from './model/change';
import { matchWord } from './code/words';
import type { Workspace } from './model/workspace';

const MOST_FILES = 12;

interface UpdatedCaller {
  path: string;
  before: string;
  after: string;
  /** Those of its old text, against the library as it is now. */
  errors: CompilerError[];
}

export async function listUpdatedCallers(
  changes: readonly ApiChange[],
  workspace: Workspace,
): Promise<UpdatedCaller[]> {
  const declaring = new Set(changes.map(({ before }) => before.path));
  const names = changes
    .flatMap(({ before }) => [before.name, before.owner ?? before.name])
    .map((name) => matchWord(name));
  const files = [...workspace.changed.values()]
    .flatMap(({ path, before, after, installed }) =>
      before && after && !installed ? { path, before, after } : [],
    )
    .filter(
      ({ path, before }) =>
        familyOf(path) === 'javascript' && !declaring.has(path) && names.some((name) => name.test(before)),
    )
    .slice(0, MOST_FILES);
  if (files.length === 0) return [];

  const texts = new View(workspace).layOver(files.map(({ path, before }) => [path, before]));
  const paths = files.map(({ path }) => join(workspace.root, path));
  const errors = await workspace.types.listFileErrors(paths, toStandIns(texts, workspace.root));
  return files.map((file, index) => ({ ...file, errors: errors[index] ?? [] }));
}
