import type { Diagnosis, Diagnostic } from '../diagnosis';
import { placeOf } from '../summary';
import { clip } from '../text/clip';

/** What a digest shows, before a format puts it into words. */
export interface Content extends Pick<
  Diagnosis,
  'failed' | 'category' | 'fingerprint' | 'summary' | 'tests'
> {
  errors: FoldedError[];
  omittedErrors: number;
  /** The end of the output. */
  tail: { text: string; times: number }[];
  omittedLines: number;
  logPath?: string;
}

export interface FoldedError extends Diagnostic {
  times: number;
  /** The first few other places or tests with the same error. */
  also: string[];
}

export function fold(diagnostics: Diagnostic[]): FoldedError[] {
  const errors = new Map<string, FoldedError>();
  for (const diagnostic of diagnostics) {
    const key = `${diagnostic.code} ${diagnostic.message}`;
    const first = errors.get(key);
    if (!first) {
      errors.set(key, { ...diagnostic, times: 1, also: [] });
      continue;
    }
    first.times++;
    const isElsewhere = diagnostic.project && diagnostic.project !== first.project && !diagnostic.path;
    const place = isElsewhere ? `[${diagnostic.project}] ${placeOf(diagnostic)}`.trim() : placeOf(diagnostic);
    const where = place === placeOf(first) ? diagnostic.test : place;
    if (where && first.also.length < 5) first.also.push(where);
  }
  return [...errors.values()];
}

export function foldLines(lines: string[]): Content['tail'] {
  const folded: Content['tail'] = [];
  for (const line of lines.filter(Boolean)) {
    const text = clip(line, 400);
    const last = folded.at(-1);
    if (last?.text === text) last.times++;
    else folded.push({ text, times: 1 });
  }
  return folded;
}
