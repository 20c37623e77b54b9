import { posix } from 'node:path';
import { changedFrom, diffTexts, readAtBase, subjectsOf } from '#checks';
import type { Change } from '#core';
import { groupBy } from '#disk';
import type { RepairStep } from '../state/step';
import { toTreePath, toWorkspacePath } from '../state/workspace';
import { type BranchFile, findUndoing, type Undoing } from './undoing';

const MOST_NAMESAKES = 6;

type Moves = ReadonlyMap<string, { from: string; to: string }>;

/** What the branch had changed when the repair began. Files are read as they are asked for. */
export class Branch {
  readonly paths: ReadonlySet<string>;
  private readonly files = new Map<string, BranchFile>();
  private readonly diffs = new Map<string, string>();
  private moves?: Moves;

  constructor(
    private readonly base: string,
    private readonly step: RepairStep,
  ) {
    this.paths = new Set(changedFrom(step.workspace, base).paths);
  }

  readDiff(path: string): string {
    const { atBase, atStart } = this.read(path);
    const diff = this.diffs.get(path) ?? diffTexts(path, atBase, atStart);
    this.diffs.set(path, diff);
    return diff;
  }

  /** The files that have moved and not changed, by their old path and by their new. */
  listMoves(): Moves {
    if (this.moves) return this.moves;
    const byName = groupBy(this.paths, (path) => posix.basename(path));
    const moves = [...byName.values()].flatMap((paths) => {
      const files =
        paths.length > 1 && paths.length <= MOST_NAMESAKES ? paths.map((path) => this.read(path)) : [];
      return files.flatMap(({ path: from, atBase, atStart }) => {
        const isGone = atBase !== undefined && atStart === undefined;
        const arrived = files.find((file) => isGone && file.atBase === undefined && file.atStart === atBase);
        return arrived ? { from, to: arrived.path } : [];
      });
    });
    this.moves = new Map(
      moves.flatMap((move) => [
        [move.from, move],
        [move.to, move],
      ]),
    );
    return this.moves;
  }

  listSubjects(paths: readonly string[]): string[] {
    return paths.length > 0 ? subjectsOf(this.step.workspace, this.base, paths) : [];
  }

  findUndoings(changes: readonly Change[]): Undoing[] {
    return changes.flatMap(({ path: treePath, after }) => {
      const path = toWorkspacePath(treePath, this.step);
      if (path === undefined || !this.paths.has(path)) return [];
      return findUndoing(this.read(path), this.step.tree.text(after)) ?? [];
    });
  }

  private read(path: string): BranchFile {
    const { tree, workspace } = this.step;
    let file = this.files.get(path);
    if (!file) {
      const atStart = tree.text(tree.entryAtStart(toTreePath(path, this.step)));
      file = {
        path,
        atBase: readAtBase(workspace, this.base, path),
        atStart: atStart?.includes('\0') ? undefined : atStart,
      };
      this.files.set(path, file);
    }
    return file;
  }
}
