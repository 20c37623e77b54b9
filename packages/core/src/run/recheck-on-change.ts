// A pass is a fact about one tree. If the tree changes while the checks run, they run again.
import { parentOf } from '#disk';
import { nameSome } from '#terminal';
import { editsAmong } from '../snapshot/edits';
import { isFileChange } from '../snapshot/restore';
import { type Snapshot, Tree } from '../snapshot/tree';

const MOST_ROUNDS = 5;

/** One run of all the checks. */
export interface CheckRound {
  from: Snapshot;
  startedAt: number;
}

export type Settled =
  | { type: 'settled' }
  | { type: 'again'; paths: string[] }
  /** The checks themselves rewrite these files each time, so no tree can outlast them. */
  | { type: 'outputs'; paths: string[] }
  | { type: 'unsettled'; paths: string[] };

export class Settling {
  private readonly rounds: string[][] = [];

  constructor(
    private readonly tree: Tree,
    private readonly base: Snapshot,
  ) {}

  /** All that has changed during any round. */
  get changed(): string[] {
    return [...new Set(this.rounds.flat())];
  }

  judge({ from }: CheckRound, to: Snapshot): Settled {
    const paths = this.changedBetween(from, to);
    this.rounds.push(paths);
    // After a stash and its pop the files are as they were, but the checks may have seen others.
    const ends = new Map(to.repositories);
    const hasGitRun = from.repositories.some(
      ([folder, { reflogLength }]) => reflogLength !== ends.get(folder)?.reflogLength,
    );
    if (paths.length === 0)
      return hasGitRun && this.rounds.length === 1 ? { type: 'again', paths } : { type: 'settled' };
    if (paths.every((path) => this.isOutput(path))) return { type: 'outputs', paths };
    return { type: this.rounds.length < MOST_ROUNDS ? 'again' : 'unsettled', paths };
  }

  /** A person can save one file twice, so a file that was there before the run takes a third round. */
  private isOutput(path: string): boolean {
    const isNew = (file: string) => !this.tree.folders.lookup(this.base.tree, file);
    const needed = isNew(path) ? 2 : 3;
    const latest = this.rounds.slice(-needed);
    // A report may have the time in its name.
    const isLike = (other: string) =>
      other === path || (isNew(path) && isNew(other) && parentOf(other) === parentOf(path));
    return latest.length === needed && latest.every((paths) => paths.some(isLike));
  }

  private changedBetween(from: Snapshot, to: Snapshot): string[] {
    const { tree, base } = this;
    const changes = tree.folders.diff(from.tree, to.tree).filter(isFileChange);
    if (changes.length === 0) return [];
    const editsUpTo = (snapshot: Snapshot) =>
      editsAmong(tree, tree.folders.diff(base.tree, snapshot.tree), undefined, { withIgnored: false });
    const edited = new Set([...editsUpTo(from), ...editsUpTo(to)].map(({ path }) => path));
    return changes.map(({ path }) => path).filter((path) => edited.has(path));
  }
}

export function describeOutputs(paths: readonly string[]): string {
  return `${nameSome(paths)} changed each time that the checks ran, so they passed on all but that. If a check writes it, add it to .gitignore.`;
}

export function describeUnsettled(paths: readonly string[]): string {
  return `files kept changing while the checks ran, lately ${nameSome(paths)}, so no pass is of the tree as it is`;
}
