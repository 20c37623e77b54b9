// Which change an error is about.
import { groupBy } from '#disk';
import { type ApiChange, isRefactoring } from './model/change';
import { listWords } from './code/words';
import type { UsingStatement } from './plan/plan';
import type { Workspace } from './model/workspace';

const QUOTED = /('[^'\n]+'|"[^"\n]+"|`[^`\n]+`|‘[^’\n]+’)|([\w$.]+)\)? is not /g;
const MISSED = /'([\w$]+)' is missing|missing the following properties from type .*': (.*)/g;
const MISSED_EXPORT = /([\w$]+)\)? is not a (?:function|constructor)|provide an export named '([\w$]+)'/;

export interface Failure {
  path: string;
  line?: number;
  message: string;
  /** A compiler's error may be about any name on its line. */
  isOfTypes: boolean;
}

export class Explainer {
  private readonly statements: Map<string, UsingStatement[]>;
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly changes: readonly ApiChange[],
    statements: readonly UsingStatement[],
    private readonly workspace: Workspace,
  ) {
    this.statements = groupBy(statements, ({ path }) => path);
  }

  /** For an error on the tree that was planned for. */
  explain(failure: Failure): ApiChange | undefined {
    const { path, line = 0, message, isOfTypes } = failure;
    const quoted = listQuotedNames(message);
    const nearest = this.listNearest(failure);
    const isNamed = ({ before, after }: ApiChange) =>
      [before, after].flat().some(({ name }) => quoted.has(name));
    const around = isOfTypes ? nearest.filter(({ first, last }) => first <= line && line <= last) : [];
    const used =
      [...around, ...nearest].find(({ change }) => isNamed(change)) ??
      around.find((statement) => statement.line === line);
    if (used) return used.change;
    if (!isOfTypes) return this.findMissed(failure);

    const names = { quoted, missed: listMissedNames(message), written: this.listWritten(path, line) };
    const others = this.changes.filter(
      (change) =>
        (!isRefactoring(change) || change.doubt === 'became-async') &&
        this.workspace.mayUse(path, change.before.path),
    );
    const [best] = others
      .map((change) => ({ change, weight: weigh(change, names) }))
      .filter(({ weight }) => weight > 0)
      .sort((left, right) => right.weight - left.weight);
    return best?.change ?? around[0]?.change;
  }

  /** For an error that is known to have gone with the edits. */
  guess(failure: Failure): ApiChange | undefined {
    return this.listNearest(failure)[0]?.change;
  }

  /** Code that runs says little of types, and does name the export that it misses. */
  private findMissed({ path, message }: Failure): ApiChange | undefined {
    const name = MISSED_EXPORT.exec(message)?.slice(1).find(Boolean);
    return this.changes.find(
      ({ type, before }) =>
        type === 'removed' && before.name === name && this.workspace.mayUse(path, before.path),
    );
  }

  private listNearest({ path, line = 0 }: Failure): UsingStatement[] {
    const measure = (statement: UsingStatement) => Math.abs(statement.line - line);
    return this.statements.get(path)?.toSorted((left, right) => measure(left) - measure(right)) ?? [];
  }

  /** The members and the imported names on a line, and on the lines that declare its variables. */
  private listWritten(path: string, line: number): Set<string> {
    const text = this.texts.get(path) ?? this.workspace.read(path) ?? '';
    this.texts.set(path, text);
    const lines = text.split('\n', line);
    const words = new Set(listWords(lines.at(-1) ?? ''));
    const declaring = lines.filter((above) => words.has(/\b(?:const|let) ([\w$]+)/.exec(above)?.[1] ?? ''));
    const code = [...declaring, lines.at(-1)].join('\n');
    const imported = new Set(listWords(text.match(/^import\b[^'"]*/gm)?.join() ?? ''));
    const members = code.match(/(?<=\.)[\w$]+|[\w$]+(?=[:=][^=>])/g) ?? [];
    return new Set([...members, ...listWords(code).filter((word) => imported.has(word))]);
  }
}

/** A type that is spelled out has names that the error is not about. */
export function listQuotedNames(message: string): Set<string> {
  const phrases = Array.from(message.matchAll(QUOTED), ([, quoted, subject]) => quoted ?? subject ?? '');
  return new Set(phrases.filter((phrase) => !/[{(]/.test(phrase)).flatMap(listWords));
}

function listMissedNames(message: string): Set<string> {
  return new Set(
    listWords([...message.matchAll(MISSED)].map(([, single, listed]) => single ?? listed).join()),
  );
}

/** A member that was added explains only an error that misses it. */
function weigh(
  { type, before, after }: ApiChange,
  { quoted, missed, written }: Record<'quoted' | 'missed' | 'written', Set<string>>,
): number {
  const isNamed =
    type === 'added' ? [after].flat().some(({ name }) => missed.has(name)) : quoted.has(before.name);
  if (isNamed) return 2 + Number(quoted.has(before.owner ?? before.name));
  // A package has many members, and a line may use a namesake of one.
  const isNamesakeLikely =
    before.owner !== undefined && before.path.includes('node_modules/') && !written.has(before.owner);
  return type !== 'added' && type !== 'removed' && written.has(before.name) && !isNamesakeLikely ? 1 : 0;
}
