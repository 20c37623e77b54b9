// Where the lines of each file went between two states of the tree.
import { join } from 'node:path';
import { type Change, findHunks, listFiles } from '#core';
import { treePath } from '#disk';
import type { ErrorSite } from '../errors/sites';
import type { RunSite } from '../prepare/site';

interface FileMap {
  /** The new number of each line that has stayed, by its old number. */
  stayed: Map<number, number>;
  stayedAt: Set<number>;
  /** The old numbers of the lines that are gone. */
  removed: number[];
  /** How many more lines it has. */
  growth: number;
}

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

function mapLines(before = '', after = ''): FileMap {
  const oldLines = before.split(/\r?\n/);
  const hunks = findHunks(oldLines, after.split(/\r?\n/));
  const stayed = new Map<number, number>();
  const removed: number[] = [];
  let growth = 0;
  let line = 1;
  for (const { start, end, lines } of [
    ...hunks,
    { start: oldLines.length, end: oldLines.length, lines: [] },
  ]) {
    for (; line <= start; line++) stayed.set(line, line + growth);
    for (; line <= end; line++) removed.push(line);
    growth += lines.length - (end - start);
  }
  return { stayed, stayedAt: new Set(stayed.values()), removed, growth };
}
