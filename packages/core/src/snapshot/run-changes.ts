import { ancestorsOf, gitFolderOf, parentOf } from '#disk';
import { type Change, sameEntry } from './folders';
import { IgnoreRules } from './ignore-rules';
import type { RepositoryState } from './repository';
import type { Scope } from './scope';
import type { Snapshot, Tree } from './tree';
import { STAGING_NAME } from './write';

/** A stretch of time in which a run had the tree to itself. What changes between two is the user's. */
export interface EditInterval {
  from: string;
  to: string;
  /** Paths known to be someone else's since the run's snapshot `at`, which therefore ends the stretch for them. */
  except?: { at: string; paths: string[] };
  /** A person worked for the run. What they did to HEAD or the index stays theirs. */
  filesOnly?: boolean;
}

export interface RepositoryMove {
  folder: string;
  before: RepositoryState;
  after?: RepositoryState;
}

/** All that a run did to the tree. */
export interface RunChanges {
  /** Within the run's `writes`. */
  inside: Change[];
  outside: Change[];
  /** Paths that the run changed, then the user, then the run again. Their `before` is the user's version. */
  shared: Set<string>;
  moves: RepositoryMove[];
}

export function readRunChanges(tree: Tree, intervals: readonly EditInterval[], writes: Scope): RunChanges {
  const byPath = new Map<string, Change>();
  const shared = new Set<string>();
  const moves = new Map<string, RepositoryMove>();
  for (const interval of intervals) {
    const from = tree.load(interval.from);
    const to = tree.load(interval.to);
    for (const change of changesOf(tree, from, to, interval.except)) {
      const earlier = byPath.get(change.path);
      const continues = earlier && sameEntry(earlier.after, change.before);
      if (earlier && !continues && !sameEntry(earlier.before, change.before)) shared.add(change.path);
      byPath.set(change.path, continues ? { ...change, before: earlier.before } : change);
    }
    const ends = new Map(to.repositories);
    for (const [folder, start] of interval.filesOnly ? [] : from.repositories) {
      const after = ends.get(folder);
      if (sameState(start, after)) continue;
      const earlier = moves.get(folder);
      moves.set(folder, {
        folder,
        before: earlier && sameState(start, earlier.after) ? earlier.before : start,
        after,
      });
    }
  }
  const changes = [...byPath.values()].filter(({ before, after }) => !sameEntry(before, after));
  return { ...splitByScope(changes, writes), shared, moves: [...moves.values()] };
}

/** A folder made or removed for the sake of a path in the scope belongs to the scope. */
export function splitByScope(
  changes: readonly Change[],
  writes: Scope,
): Pick<RunChanges, 'inside' | 'outside'> {
  const owned = changes
    .map(({ path }) => path)
    .filter((path) => writes.contains(path) || path.endsWith(STAGING_NAME));
  const paths = new Set([...owned, ...owned.flatMap(ancestorsOf)]);
  return {
    inside: changes.filter(({ path }) => paths.has(path)),
    outside: changes.filter(({ path }) => !paths.has(path)),
  };
}

/**
 * The changes that a person would call edits: not a nested repository's bookkeeping, and not new files
 * that the run's own ignore rules hide, such as a tool's self-ignoring cache.
 */
export function editsAmong(tree: Tree, changes: readonly Change[], all = changes): Change[] {
  const ignoreFiles = new Map<string, string>();
  for (const { path, after } of all) {
    if (after?.type === 'file' && /(^|\/)\.gitignore$/.test(path)) {
      ignoreFiles.set(parentOf(path), tree.objects.read(after.hash).toString());
    }
  }
  const rules = [...ignoreFiles]
    .sort(([a], [b]) => a.length - b.length)
    .reduce((outer, [folder, text]) => outer.with(folder, text), IgnoreRules.none);
  const isHidden = ({ path, before, after }: Change) =>
    gitFolderOf(path) !== undefined || (!before && rules.ignores(path, after?.type === 'folder'));

  const hidden = new Set(changes.filter(isHidden));
  const holdsHidden = new Set([...hidden].flatMap(({ path }) => ancestorsOf(path)));
  const shown = changes.filter((change) => !hidden.has(change));
  const holdsShown = new Set(shown.flatMap(({ path }) => (holdsHidden.has(path) ? [] : ancestorsOf(path))));
  return shown.filter(({ path, before }) => before || !holdsHidden.has(path) || holdsShown.has(path));
}

export function sameState(a: RepositoryState, b: RepositoryState | undefined): boolean {
  return a.branch === b?.branch && a.commit === b?.commit && a.staged === b?.staged;
}

function changesOf(tree: Tree, from: Snapshot, to: Snapshot, except: EditInterval['except']): Change[] {
  const changes = tree.folders.diff(from.tree, to.tree);
  if (!except) return changes;
  const paths = new Set(except.paths);
  const earlier = tree.folders.diff(from.tree, tree.load(except.at).tree);
  return [
    ...changes.filter(({ path }) => !paths.has(path)),
    ...earlier.filter(({ path }) => paths.has(path)),
  ];
}
