// Which change an error is about.
import { groupBy } from '#disk';
import { type ApiChange, isRefactoring } from './change';
import { listWords } from './code/words';
import type { UsingStatement } from './plan/plan';
import type { Workspace } from './workspace';

const QUOTED = /['"`‘]([^'"`’\n]+)['"`’]|([\w$.]+)\)? is not /g;

export interface Failure {
  path: string;
  line?: number;
  message: string;
  /** A compiler's error may be about any name on its line. */
  isOfTypes: boolean;
}

export class Explainer {
  private readonly statements: Map<string, UsingStatement[]>;
  private readonly lines = new Map<string, string[]>();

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
    if (used || !isOfTypes) return used?.change;

    const written = this.listWritten(path, line);
    const others = this.changes.filter(
      (change) => !isRefactoring(change) && this.workspace.mayUse(path, change.before.path),
    );
    const [best] = others
      .map((change) => ({ change, weight: weigh(change, quoted, written) }))
      .filter(({ weight }) => weight > 0)
      .sort((left, right) => right.weight - left.weight);
    return best?.change ?? around[0]?.change;
  }

  /** For an error that is known to have gone with the edits. */
  guess(failure: Failure): ApiChange | undefined {
    return this.listNearest(failure)[0]?.change;
  }

  private listNearest({ path, line = 0 }: Failure): UsingStatement[] {
    const measure = (statement: UsingStatement) => Math.abs(statement.line - line);
    return this.statements.get(path)?.toSorted((left, right) => measure(left) - measure(right)) ?? [];
  }

  /** The words of a line, and of the lines that declare its variables. */
  private listWritten(path: string, line: number): Set<string> {
    const lines = this.lines.get(path) ?? (this.workspace.read(path) ?? '').split('\n');
    this.lines.set(path, lines);
    const words = new Set(listWords(lines[line - 1] ?? ''));
    const declaring = lines
      .slice(0, line)
      .filter((text) => words.has(/\b(?:const|let) ([\w$]+)/.exec(text)?.[1] ?? ''));
    return new Set([...words, ...listWords(declaring.join('\n'))]);
  }
}

export function listQuotedNames(message: string): Set<string> {
  return new Set(
    Array.from(message.matchAll(QUOTED), ([, quoted, subject]) => listWords(quoted ?? subject ?? '')).flat(),
  );
}

/** A member that was added explains only an error that names it. */
function weigh({ type, before, after }: ApiChange, quoted: Set<string>, written: Set<string>): number {
  const name = type === 'added' ? [after].flat()[0]?.name : before.name;
  const namesOwner = quoted.has(before.owner ?? before.name);
  if (quoted.has(name ?? '')) return 2 + Number(namesOwner);
  return type === 'changed' && written.has(before.name) ? 1 : 0;
}
