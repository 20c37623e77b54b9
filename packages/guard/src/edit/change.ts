import { parse, type Source } from '#syntax';
import { isCode, isTestFile } from './files';
import type { FailingSite, FileEdit, Scene } from '../finding';
import { Bag, compareLines, type LineChanges } from './lines';

const NAME = /[A-Za-z_$][\w$]*/g;
const MISSING_NAME =
  /not (a function|a constructor|defined)|no exported|does not (exist|provide)|cannot (find|import|read)|has no (attribute|member)|no module|could not resolve|failed to resolve|deprecated/i;

/** A whole diff, with what the judging of one file needs to know of the others. */
export class Diff {
  readonly lines = new Map<string, LineChanges>();
  readonly newFiles = new Set<string>();
  /** The lines that some file has gained, and lost. A line in both has moved. */
  readonly added = new Bag();
  readonly removed = new Bag();
  private readonly errors = new Map<string | undefined, FailingSite[]>();
  /** The names on the lines that the source has lost, and gained. */
  private readonly sourceNames = { removed: new Bag(), added: new Bag() };
  private readonly lacksName: boolean;

  constructor(
    edits: readonly FileEdit[],
    readonly scene: Scene,
  ) {
    for (const edit of edits) {
      const changes = compareLines(edit);
      this.lines.set(edit.path, changes);
      if (edit.before === undefined) this.newFiles.add(edit.path);
      if (!isCode(edit.path)) continue;
      const isSource = !isTestFile(edit);
      for (const side of ['added', 'removed'] as const) {
        for (const line of changes[side].values()) {
          this[side].add(line);
          if (isSource) for (const name of line.match(NAME) ?? []) this.sourceNames[side].add(name);
        }
      }
    }
    for (const error of scene.errors ?? [])
      if (!this.errors.get(error.path)?.push(error)) this.errors.set(error.path, [error]);
    this.lacksName = !!scene.errors?.some(({ message }) => MISSING_NAME.test(message));
  }

  get isRepair(): boolean {
    return this.scene.errors !== undefined;
  }

  errorsIn(path: string): FailingSite[] {
    return this.errors.get(path) ?? [];
  }

  /** Whether a test has cause to stop using a name: the source has dropped it, or a check cannot find one. */
  mayBeRenamed(name: string): boolean {
    return this.lacksName || this.sourceNames.removed.count(name) > this.sourceNames.added.count(name);
  }

  isInNewSource(name: string): boolean {
    return this.sourceNames.added.count(name) > 0;
  }
}

/** One file of a diff. Each side is parsed when it is first needed. */
export class Change implements FileEdit, LineChanges {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
  readonly added: LineChanges['added'];
  readonly removed: LineChanges['removed'];
  private readonly sources = new Map<string, Source | undefined>();

  constructor(
    { path, before, after }: FileEdit,
    readonly diff: Diff,
  ) {
    this.path = path;
    this.before = before;
    this.after = after;
    ({ added: this.added, removed: this.removed } = diff.lines.get(path) as LineChanges);
  }

  parse(side: 'before' | 'after'): Source | undefined {
    if (!this.sources.has(side)) this.sources.set(side, parse(this.path, this[side] ?? ''));
    return this.sources.get(side);
  }

  /** The added lines that have not come from another place of the diff. */
  get freshLines(): [number, string][] {
    return [...this.added].filter(([, line]) => this.diff.removed.count(line) === 0);
  }

  addsLineWith(pattern: RegExp): boolean {
    return this.freshLines.some(([, line]) => pattern.test(line));
  }
}
