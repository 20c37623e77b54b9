import type { Category } from '../diagnosis';
import { Evidence, type Finding } from './evidence';
import { indentOf } from './lines';
import type { Total } from './totals';

export interface Rule {
  /** Tried on each line without its indentation. Anchor it with `^`; use no back-reference. */
  pattern: RegExp;
  /**
   * For speed, where the pattern ignores case or does not open with fixed text: every line that it matches
   * holds one of these, each of two characters or more. `#` is any digit. Rules without cues are tried first.
   */
  cues?: string[];
  /** Returns false to leave the line to later rules. Must not throw. */
  read(match: RegExpExecArray, reader: Reader): boolean | void;
}

export type Parser = Rule[];

type LineTest = (text: string, indent: number) => boolean;

/** A position in the output, from which a rule looks around, takes lines and reports. */
export class Reader {
  /** What rules remember between lines: the file of a heading, the test being run. */
  file?: string;
  test?: string;
  /** How many suites and tests have failed only because a test inside them did. */
  failedParents = 0;
  /** The line that matched, and the last line taken since. */
  start = 0;
  index = 0;

  constructor(
    readonly lines: string[],
    /** What the command, or the script it last announced, is for. */
    public category: Category | undefined,
    readonly evidence = new Evidence(),
  ) {}

  get indent(): number {
    return indentOf(this.lines[this.start] ?? '');
  }

  /** The next line with text, without indentation. */
  get next(): string {
    return this.neighbour(this.index, 1);
  }

  get previous(): string {
    return this.neighbour(this.start, -1);
  }

  /** The following lines with text, while `belongs` holds. Blank lines mean nothing: Nx's stream drops them. */
  peek(belongs: LineTest, limit: number): string[] {
    return this.scan(belongs, limit).block;
  }

  /** As `peek`, and no other rule will see these lines. */
  take(belongs: LineTest, limit = 2000): string[] {
    const { block, last } = this.scan(belongs, limit);
    this.index = last;
    return block;
  }

  /** Takes the lines that are indented further than the one that matched. */
  takeIndented(limit?: number): string[] {
    const own = this.indent;
    return this.take((_, indent) => indent > own, limit);
  }

  report(finding: Finding): void {
    this.evidence.add(finding, this.start);
  }

  /** Reports the line that matched as proof of a failure that it does not explain. */
  fail(category?: Category): void {
    this.report({ weight: 'outcome', category, message: (this.lines[this.start] ?? '').trim() });
  }

  /** Reports the line that matched as a tool's count of the errors above it. */
  total(total: Total): void {
    this.evidence.totals.close(total, this.start);
  }

  /** As `total`, for a count of failed tests. */
  totalTests(failed: number, options?: { isListBelow: boolean }): void {
    this.evidence.totals.closeTests(failed, this.index, options);
  }

  succeed(): void {
    this.evidence.succeed(this.start);
  }

  private neighbour(from: number, direction: number): string {
    for (let distance = 1; distance <= 4; distance++) {
      const line = this.lines[from + distance * direction];
      if (line) return line.trimStart();
    }
    return '';
  }

  private scan(belongs: LineTest, limit: number) {
    const block: string[] = [];
    let last = this.index;
    const end = Math.min(this.lines.length, last + 1 + limit * 3);
    for (let index = last + 1; index < end && block.length < limit; index++) {
      const line = this.lines[index];
      if (!line) continue;
      const text = line.trimStart();
      if (!belongs(text, line.length - text.length)) break;
      block.push(text);
      last = index;
    }
    return { block, last };
  }
}

/** A rule for lines that prove a failure and do not explain it. */
export function failure(pattern: RegExp, category?: Category): Rule {
  return { pattern, read: (_, reader) => reader.fail(category) };
}

export function success(pattern: RegExp): Rule {
  return { pattern, read: (_, reader) => reader.succeed() };
}

/** A rule for lines that mean nothing, whatever words they hold. */
export function ignore(pattern: RegExp): Rule {
  return { pattern, read: () => true };
}

/** A rule for lines that are the whole error. */
export function error(pattern: RegExp, category?: Category): Rule {
  return {
    pattern,
    read: ({ input }, reader) => reader.report({ weight: 'error', category, message: input }),
  };
}
