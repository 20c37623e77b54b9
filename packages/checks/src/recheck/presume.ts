// Which errors an edit has probably left, before any check has run. This steers the checks, and proves nothing.
import { groupBy } from '#disk';
import type { ErrorSite } from '../errors/sites';
import { isStatic } from '../judge/result';
import { dependenciesOf, type Graph, ownerOf } from '../nx/graph';
import { type CheckedTree, type KnownResult, listErrorsOf } from './checked-tree';
import type { LineMap } from './line-map';

interface EditInHand {
  lines: LineMap;
  addressed: readonly ErrorSite[];
  /** An agent may mend an error anywhere, and a fixer or a rule only where it is. */
  mayMendElsewhere: boolean;
}

export interface Presumption {
  results: KnownResult[];
  /** The results that the edit may have changed. */
  concerned: Set<KnownResult>;
}

export function presumeResults(checked: CheckedTree, edit: EditInHand, graph: Graph): Presumption {
  const isReached = matchReached(edit.lines.paths, graph);
  const isLeft = matchLeft(checked, edit);
  const concerned = new Set<KnownResult>();
  const results = checked.results.map((result) => {
    if (!isReached(result)) return result;
    const errors: ErrorSite[] = [];
    const presumed = [...(result.presumed ?? [])];
    for (const error of result.errors) {
      const followed = isLeft(error) ? edit.lines.follow(error) : undefined;
      if (followed) errors.push(followed);
      else presumed.push(error);
    }
    const presumedResult = { ...result, errors, presumed };
    concerned.add(presumedResult);
    return presumedResult;
  });
  return { results, concerned };
}

/** A file of no project may bear on any, and so may an edit that changes no file of the tree. */
function matchReached(paths: readonly string[], graph: Graph): (result: KnownResult) => boolean {
  const owners = paths.map((path) => ownerOf(graph, path));
  if (paths.length === 0 || owners.some((owner) => !owner?.folder)) return () => true;
  const edited = new Set(owners.map((owner) => owner?.name));
  const editedPaths = new Set<string | undefined>(paths);
  return ({ task, errors }) =>
    !task ||
    edited.has(task.project) ||
    errors.some(({ path }) => editedPaths.has(path)) ||
    dependenciesOf(graph, task.project).some(({ name }) => edited.has(name));
}

function matchLeft(checked: CheckedTree, edit: EditInHand): (error: ErrorSite) => boolean {
  const { lines, addressed, mayMendElsewhere } = edit;
  const addressedIds = new Set(addressed.map(({ id }) => id));
  const errorsByPath = groupBy(listErrorsOf(checked), ({ path }) => path);
  const editedElsewhere = new Set<string | undefined>(
    lines.paths.filter(
      (path) => !lines.changesOnly(path, new Set(errorsByPath.get(path)?.map(({ line }) => line))),
    ),
  );
  const mayMendRoot = lines.paths.some((path) => !errorsByPath.has(path));
  const keepsBehaviour =
    !mayMendElsewhere && addressed.every(({ category }) => /^(lint|format)$/.test(category));
  return (error) => {
    if (!isStatic(error.category) || error.path === undefined) return keepsBehaviour;
    if (!mayMendElsewhere || !addressedIds.has(error.id)) return true;
    return !mayMendRoot && !editedElsewhere.has(error.path);
  };
}
