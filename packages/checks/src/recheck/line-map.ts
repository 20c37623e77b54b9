// Where the lines of each file went between two states of the tree.
import { join } from 'node:path';
import { type Change, type FileMap, listFiles, mapLines } from '#core';
import { treePath } from '#disk';
import type { ErrorSite } from '../errors/sites';
import type { RunSite } from '../prepare/site';

export class LineMap {
  private readonly changes = new Map<string, Change>();
  private readonly files = new Map<string, FileMap>();

  constructor(
    changes: readonly Change[],
    private readonly site: RunSite,
  ) {
    for (const change of changes.filter((candidate) => listFiles([candidate]).length > 0))
      this.changes.set(
        treePath(site.workspace, join(site.tree.root, change.path)) ?? `../${change.path}`,
        change,
      );
  }

  /** The changed files, from the workspace's root. */
  get paths(): string[] {
    return [...this.changes.keys()];
  }

  /** An earlier error at the new place of its line. Gives nothing if that line was rewritten. */
  follow(error: ErrorSite): ErrorSite | undefined {
    const file = this.read(error.path);
    if (!file) return error;
    const line = error.line === undefined ? undefined : file.stayed.get(error.line);
    if (line === undefined) return undefined;
    return line === error.line ? error : { ...error, line };
  }

  /** Whether a later error is on a line that was written in between. */
  isOnWrittenLine({ path, line }: ErrorSite): boolean {
    const file = this.read(path);
    return file !== undefined && (line === undefined || !file.stayedAt.has(line));
  }

  /** Whether a file is as it was, but for some of these lines. */
  changesOnly(path: string, lines: ReadonlySet<number | undefined>): boolean {
    const file = this.read(path);
    return !file || (file.growth === 0 && file.removed.every((line) => lines.has(line)));
  }

  private read(path: string | undefined): FileMap | undefined {
    const change = path === undefined ? undefined : this.changes.get(path);
    if (!change) return undefined;
    const { tree } = this.site;
    const file = this.files.get(change.path) ?? mapLines(tree.text(change.before), tree.text(change.after));
    this.files.set(change.path, file);
    return file;
  }
}
