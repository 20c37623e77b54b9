import { ancestorsOf } from '#disk';
import { type Change, type Entry, sameEntry } from './folders';
import { type RepositoryState, sameHead } from './repository';
import type { Scope } from './scope';
import type { Snapshot, Tree } from './tree';
import { STAGING_NAME } from './write';

/** A time in which a run had the tree to itself. What changes between two is the user's. */
export interface EditInterval {
  from: string;
  to: string;
  /** Paths known to be someone else's since the run's snapshot `at`, which therefore ends the interval for them. */
  except?: { at: string; paths: string[] };
  /** A person worked for the run. What they did to HEAD or the index stays theirs. */
  filesOnly?: boolean;
  userGit?: UserGit[];
  /** Set if a task named its edits. Whatever else changed within `writes` is the user's. */
  named?: NamedEdit[];
}

/** Its `before` has all that the user has saved in the file, and none of the task's edits. */
export interface NamedEdit extends Change {
  /** What holds instead, if the run died between this record and its write. */
  ifUnwritten?: NamedEdit;
  /** The user's git commands had recorded the file before it was edited, so git has none of the edit. */
  isAfterGit?: boolean;
  /** Its `before` without the edits of the run's earlier tasks either, if a save has come between. */
  beforeRun?: Entry;
}

/** What the user did with git in one repository, during an edit interval. */
export interface UserGit {
  folder: string;
  /** Such as "commit" or "stash". */
  commands: string[];
  movedHead: boolean;
  /** The changed paths of the tree that those commands recorded or replaced. They are not the run's to take back. */
  paths: string[];
  /** The entries of the index that the run changed all the same, from the repository's folder. */
  ownStaged: string[];
  /** The files are no longer those that the tasks were working on. */
  replacedFiles: boolean;
}

export interface RepositoryMove {
  folder: string;
  before: RepositoryState;
  after?: RepositoryState;
}

export interface OwnMove extends RepositoryMove {
  /** Where the user ran git too, the part that is the run's. */
  only?: { head: boolean; staged: string[] };
}

/** All that a run did to the tree. */
export interface RunChanges {
  /** Within the run's `writes`. */
  inside: Change[];
  outside: Change[];
  /** Paths that the run changed, then the user, then the run again. Their `before` is the user's version. */
  shared: Set<string>;
  /** Changed, but left to the user because their git commands touched it. */
  kept: Change[];
  /** Changed within `writes`, and not by the task that named its edits. */
  saved: Change[];
  moves: OwnMove[];
}

export function readRunChanges(tree: Tree, intervals: readonly EditInterval[], writes: Scope): RunChanges {
  const byPath = new Map<string, Change>();
  const shared = new Set<string>();
  const kept: Change[] = [];
  const saved: Change[] = [];
  const named = new Set<string>();
  const moves = new Map<string, OwnMove>();
  for (const interval of intervals) {
    const from = tree.load(interval.from);
    const to = tree.load(interval.to);
    const isUsers = touchedBy(interval.userGit ?? []);
    const { edits, saves } = splitOffSaves(
      changesOf(tree, from, to, interval.except),
      interval.named,
      writes,
    );
    saved.push(...saves);
    for (const { path } of interval.named ?? []) named.add(path);
    for (const { path, before, after, beforeRun } of edits) {
      if (isUsers(path)) {
        kept.push({ path, before, after });
        continue;
      }
      const earlier = byPath.get(path);
      const continues = earlier && (beforeRun !== undefined || sameEntry(earlier.after, before));
      if (earlier && !continues && !sameEntry(earlier.before, before)) shared.add(path);
      byPath.set(path, { path, before: continues ? (beforeRun ?? earlier.before) : before, after });
    }
    for (const move of ownMovesOf(interval, from, to)) {
      const earlier = moves.get(move.folder);
      const continues = earlier && !earlier.only && sameState(move.before, earlier.after);
      moves.set(move.folder, continues ? { ...move, before: earlier.before } : move);
    }
  }
  const changes = [...byPath.values()].filter(({ before, after }) => !sameEntry(before, after));
  return { ...splitByScope(changes, writes, named), shared, kept, saved, moves: [...moves.values()] };
}

function splitOffSaves(
  changes: Change[],
  named: NamedEdit[] | undefined,
  writes: Scope,
): { edits: NamedEdit[]; saves: Change[] } {
  if (!named) return { edits: changes, saves: [] };
  const byPath = new Map(named.map((edit) => [edit.path, edit]));
  const unnamed = changes.filter(({ path }) => !byPath.has(path));
  const { inside, outside } = splitByScope(unnamed, writes);
  const underEdits = changes.flatMap(({ path, before }) => {
    const edit = byPath.get(path);
    return edit && !sameEntry(before, edit.before) ? { path, before, after: edit.before } : [];
  });
  return { edits: [...named, ...outside], saves: [...inside, ...underEdits] };
}

/** Whether a path is one that the user's git commands touched, or a folder above one. */
export function touchedBy(userGit: readonly UserGit[]): (path: string) => boolean {
  const paths = userGit.flatMap((one) => one.paths);
  const all = new Set([...paths, ...paths.flatMap(ancestorsOf)]);
  return (path) => all.has(path);
}

function ownMovesOf({ filesOnly, userGit = [] }: EditInterval, from: Snapshot, to: Snapshot): OwnMove[] {
  if (filesOnly) return [];
  const ends = new Map(to.repositories);
  return from.repositories.flatMap(([folder, before]): OwnMove[] => {
    const after = ends.get(folder);
    if (sameState(before, after)) return [];
    const users = userGit.find((one) => one.folder === folder);
    if (!users) return [{ folder, before, after }];
    const only = { head: !users.movedHead && !sameHead(before, after), staged: users.ownStaged };
    return only.head || only.staged.length > 0 ? [{ folder, before, after, only }] : [];
  });
}

/** A folder made or removed for the sake of a path in the scope belongs to the scope. */
export function splitByScope(
  changes: readonly Change[],
  writes: Scope,
  also: ReadonlySet<string> = new Set(),
): Pick<RunChanges, 'inside' | 'outside'> {
  const owned = changes
    .map(({ path }) => path)
    .filter((path) => writes.contains(path) || also.has(path) || path.endsWith(STAGING_NAME));
  const paths = new Set([...owned, ...owned.flatMap(ancestorsOf)]);
  return {
    inside: changes.filter(({ path }) => paths.has(path)),
    outside: changes.filter(({ path }) => !paths.has(path)),
  };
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
