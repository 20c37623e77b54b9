// Rules are pure, and the compiler answers from another process. So rules run once to ask, and again with the answers.
import { join } from 'node:path';
import { sha256 } from '#disk';
import type { TypeAt } from '#rules';
import { familyOf, type Source, type Span } from '#syntax';
import type { RepairStep } from '../state/step';

interface TypedFile {
  path: string;
  /** By span. One that was asked about in vain has an entry too. */
  types: Map<string, string | undefined>;
}

type Questions = Map<TypedFile, { text: string; spans: Span[] }>;

export class SiteTypes {
  private readonly files = new Map<string, TypedFile>();
  private readonly bySource = new WeakMap<Source, TypedFile>();
  /** The compiler has been started, so more questions cost little. */
  isWarm = false;

  constructor(private readonly step: RepairStep) {}

  async consult<Result>(work: (typeAt: TypeAt) => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      const questions: Questions = new Map();
      const result = await work(({ source, start, end }) => this.lookUp(source, { start, end }, questions));
      if (!(await this.ask(questions))) return result;
    }
  }

  private lookUp(source: Source, span: Span, questions: Questions): string | undefined {
    if (familyOf(source.path) !== 'javascript') return undefined;
    const file = this.findFile(source);
    if (file.types.has(toKey(span))) return file.types.get(toKey(span));
    file.types.set(toKey(span), undefined);
    const question = questions.get(file) ?? { text: source.text, spans: [] };
    questions.set(file, question);
    return void question.spans.push(span);
  }

  private findFile(source: Source): TypedFile {
    const known = this.bySource.get(source);
    if (known) return known;
    const key = `${sha256(source.text)} ${source.path}`;
    const file = this.files.get(key) ?? { path: join(this.step.tree.root, source.path), types: new Map() };
    this.files.set(key, file);
    this.bySource.set(source, file);
    return file;
  }

  /** Says whether anything was learned. Two texts of one file cannot stand in at once. */
  private async ask(questions: Questions): Promise<boolean> {
    let hasAnswers = false;
    while (questions.size > 0) {
      const batch = [...new Map([...questions].map((entry) => [entry[0].path, entry])).values()];
      const answers = await this.step.round.types.describe(
        batch.map(([{ path }, question]) => ({ path, ...question })),
      );
      for (const [index, [file, { spans }]] of batch.entries()) {
        questions.delete(file);
        for (const [position, span] of spans.entries())
          file.types.set(toKey(span), answers[index]?.[position]?.kinds.join(' | '));
      }
      hasAnswers ||= answers.some((places) => places?.some(Boolean));
    }
    this.isWarm ||= hasAnswers;
    return hasAnswers;
  }
}

function toKey({ start, end }: Span): string {
  return `${start}-${end}`;
}
