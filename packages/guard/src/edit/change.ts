import { ancestorsOf, groupBy, parentOf } from '#disk';
import type { Source } from '#syntax';
import type { FailingSite, FileEdit, Scene } from '../finding';
import { isCode, isTestFile, isTestSupport, stemOf } from './files';
import { Bag, compareLines, type LineChanges, listWords, subtract, withoutLayout } from './lines';
import { type Parsed, parseFile } from './parse';

const MISSING_NAME =
  /not (a function|a constructor|defined)|no exported|does not (exist|provide)|cannot (find|import|read)|has no (attribute|member)|no module|could not resolve|failed to resolve|deprecated/i;

const DECLARED =
  /(?<=\b(?:function|class|def|export const) |^exports\.)[\w$]+|^(?!if|for|while|switch|catch)\w+(?=\(.*\{$)/g;

const MANIFEST = /\/(?:package|project)\.json$/;
const COMMON = /^(?:\d|true|false|null|undefined)$/;

export type Side = 'before' | 'after';

/** A whole diff, with what the judging of one file needs to know of the others. */
export class Diff {
  readonly edits: ReadonlyMap<string, FileEdit>;
  readonly lines = new Map<string, LineChanges>();
  readonly newFiles = new Set<string>();
  /** Some code has changed that is not there for tests. */
  readonly changesSource: boolean;
  /** A check cannot find a name or a module. */
  readonly lacksName: boolean;
  /** The lines of code that some file has gained, and lost. A line in both has moved. */
  private readonly code = { removed: new Bag(), added: new Bag() };
  /** The names on the lines that the source has lost, and gained. */
  private readonly sourceNames = { removed: new Bag(), added: new Bag() };
  private readonly declared = { removed: new Bag(), added: new Bag() };
  private deleted?: Set<string>;
  private gains?: Map<string, { path: string }[]>;
  private readonly errors: Map<string | undefined, FailingSite[]>;
  /** Each file of a large diff asks the same of thousands of errors. */
  private readonly answers = new Map<string, boolean>();

  constructor(
    edits: readonly FileEdit[],
    readonly scene: Scene,
  ) {
    this.edits = new Map(edits.map((edit) => [edit.path, edit]));
    for (const edit of edits) {
      const changes = compareLines(edit);
      this.lines.set(edit.path, changes);
      if (edit.before === undefined) this.newFiles.add(edit.path);
      if (!isCode(edit.path)) continue;
      const isSource = !isTestFile(edit);
      for (const side of ['added', 'removed'] as const) {
        for (const line of changes[side].values()) {
          this.code[side].add(withoutLayout(line));
          if (!isSource) continue;
          for (const name of listWords(line)) this.sourceNames[side].add(name);
          for (const name of line.match(DECLARED) ?? []) this.declared[side].add(name);
        }
      }
    }
    this.changesSource = edits.some(
      (edit) => isCode(edit.path) && !/\.d\.[cm]?ts$/.test(edit.path) && !this.isOfTests(edit),
    );
    this.errors = groupBy(scene.errors ?? [], ({ path }) => path);
    this.lacksName = this.hasError(MISSING_NAME);
  }

  get isRepair(): boolean {
    return this.scene.errors !== undefined;
  }

  /** Whether the diff may be the answer to a test that fails, or that would once it runs. */
  get mayAnswerTests(): boolean {
    const { errors, mayHideTests = false } = this.scene;
    return errors === undefined || mayHideTests || errors.some(({ isStatic }) => !isStatic);
  }

  /** Whether the diff deletes the source that a test is named after, or the test's project. */
  deletesSubjectOf(test: string): boolean {
    this.deleted ??= new Set(
      [...this.edits.values()]
        .filter((edit) => edit.after === undefined && !this.isOfTests(edit))
        .map(({ path }) => (MANIFEST.test(path) ? `${parentOf(path)}/` : stemOf(path))),
    );
    return [stemOf(test), ...ancestorsOf(test).map((folder) => `${folder}/`)].some((name) =>
      this.deleted?.has(name),
    );
  }

  /** A test, or code that is there for tests. */
  isOfTests(edit: FileEdit): boolean {
    return (
      isTestFile(edit) ||
      isTestSupport(edit) ||
      (isCode(edit.path) && !!this.scene.isOnlyForTests?.(edit.path))
    );
  }

  errorsIn(path: string): FailingSite[] {
    return this.errors.get(path) ?? [];
  }

  hasError(words: RegExp | string): boolean {
    const matches = (message: string) =>
      typeof words === 'string' ? message.includes(words) : words.test(message);
    const question = `${typeof words} ${String(words)}`;
    const answer = this.answers.get(question) ?? !!this.scene.errors?.some(({ message }) => matches(message));
    this.answers.set(question, answer);
    return answer;
  }

  /** Any file, also one that the diff leaves alone. */
  read(path: string, side: Side): string | undefined {
    const edit = this.edits.get(path);
    return edit ? edit[side] : this.scene.read?.(path);
  }

  adds(line: string): boolean {
    return this.code.added.count(withoutLayout(line)) > 0;
  }

  /** The files of any kind that have gained this very line. */
  listGaining(line: string): string[] {
    this.gains ??= groupBy(
      [...this.lines].flatMap(([path, { added }]) => [...added.values()].map((text) => ({ path, text }))),
      ({ text }) => text,
    );
    return this.gains.get(line)?.map(({ path }) => path) ?? [];
  }

  removes(line: string): boolean {
    return this.code.removed.count(withoutLayout(line)) > 0;
  }

  /** Whether a test has cause to stop using a name: the source has dropped it, or a check cannot find one. */
  mayBeRenamed(name: string): boolean {
    return this.lacksName || this.sourceNames.removed.count(name) > this.sourceNames.added.count(name);
  }

  /** Whether the source no longer declares a name. */
  dropsDeclaration(name: string): boolean {
    return this.declared.removed.count(name) > this.declared.added.count(name);
  }

  /** Whether the source has changed in the same words as some text has, so that the text only follows it. */
  explains(before: string, after: string): boolean {
    const [oldWords, words] = [listWords(before), listWords(after)];
    const [lost, gained] = [subtract(oldWords, words), subtract(words, oldWords)];
    const { added, removed } = this.sourceNames;
    const areIn = (changed: string[], source: Bag) =>
      changed.some((word) => !COMMON.test(word)) && changed.every((word) => source.count(word) > 0);
    // A number is in any source, so it counts only where the old one has left it.
    const isOfWords = gained.some((word) => /\D/.test(word));
    return (gained.length === 0 || areIn(gained, added)) && (isOfWords || areIn(lost, removed));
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
  private readonly parsed = new Map<Side, Parsed>();
  private fresh?: Map<number, string>;

  constructor(
    { path, before, after }: FileEdit,
    readonly diff: Diff,
  ) {
    this.path = path;
    this.before = before;
    this.after = after;
    ({ added: this.added, removed: this.removed } = diff.lines.get(path) as LineChanges);
  }

  parse(side: Side): Source | undefined {
    return this.read(side).source;
  }

  /** Whether its tree shows all of the code. */
  isReadable(side: Side): boolean {
    return this.read(side).isWhole;
  }

  /** The added lines that have not come from another place of the diff, by their numbers. */
  get freshLines(): ReadonlyMap<number, string> {
    this.fresh ??= new Map([...this.added].filter(([, line]) => !this.diff.removes(line)));
    return this.fresh;
  }

  addsLineWith(pattern: RegExp): boolean {
    return [...this.freshLines.values()].some((line) => pattern.test(line));
  }

  private read(side: Side): Parsed {
    const parsed = this.parsed.get(side) ?? parseFile(this.path, this[side] ?? '');
    this.parsed.set(side, parsed);
    return parsed;
  }
}
