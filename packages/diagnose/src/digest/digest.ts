import { diagnose } from '../diagnose';
import type { Diagnosis, Locator, Run } from '../diagnosis';
import { readLines } from '../failure/reading';
import { createScrubber } from '../scrub/scrubber';
import { clip } from '../text/clip';
import { plainText } from '../text/plain-text';
import { type Content, fold, foldLines } from './content';
import { FORMATS } from './formats';

interface DigestOptions {
  format?: keyof typeof FORMATS;
  /** The most characters to return. */
  budget?: number;
  /** Where the reader finds the whole output. */
  logPath?: string;
  locate?: Locator;
  /** The run's diagnosis, if it was already made. */
  diagnosis?: Diagnosis;
}

/** A run's verdict and errors, for an agent or a person, within `budget` characters. */
export function digest(run: Run, options: DigestOptions = {}): string {
  const { format = 'text', budget = 4000, logPath, locate } = options;
  if (!(budget >= 0))
    throw new RangeError(`The budget of a digest is a number of characters, such as 4000; got ${budget}.`);
  const diagnosis = options.diagnosis ?? diagnose(run, locate);
  const render = FORMATS[format];
  const fits = (content: Content) => render(content).length <= budget;
  const full = contentOf(diagnosis, run, logPath);

  // A short output that is shown whole needs no excerpts from it.
  const whole = { ...full, errors: [], omittedErrors: 0 };
  if (format !== 'json' && full.tail.length > 0 && full.omittedLines === 0 && fits(whole))
    return render(whole);

  const withErrors = (count: number, from: Content): Content => ({
    ...from,
    errors: full.errors.slice(0, count),
    omittedErrors: full.errors.slice(count).reduce((sum, { times }) => sum + times, full.omittedErrors),
  });
  const withTail = (count: number, from: Content): Content => ({
    ...from,
    tail: full.tail.slice(full.tail.length - count),
    omittedLines: full.tail
      .slice(0, full.tail.length - count)
      .reduce((sum, { times }) => sum + times, full.omittedLines),
  });

  // Errors have the first claim on the budget, and the end of the output gets what is left.
  let content = withTail(0, full);
  content = withErrors(
    largest(full.errors.length, (count) => fits(withErrors(count, content))),
    content,
  );
  const [root] = full.errors;
  if (root && content.errors.length === 0) {
    const shortened = (length: number) => ({
      ...withErrors(1, content),
      errors: [{ ...root, message: clip(root.message, length) }],
    });
    const length = largest(root.message.length, (count) => fits(shortened(count)));
    if (length >= 40) content = shortened(length);
  }
  content = withTail(
    largest(full.tail.length, (count) => fits(withTail(count, content))),
    content,
  );
  if (fits(content)) return render(content);

  // Only the summary is left. It says the root cause itself when the errors cannot.
  const brief = (length: number) => ({ ...content, summary: clip(diagnosis.summary, length) });
  const length = largest(diagnosis.summary.length, (count) => fits(brief(count)));
  if (length >= 20) return render(brief(length));
  if (format !== 'json') return clip(diagnosis.summary, budget);
  return [JSON.stringify({ failed: diagnosis.failed }), '{}'].find((text) => text.length <= budget) ?? '';
}

function contentOf(diagnosis: Diagnosis, run: Run, logPath: string | undefined): Content {
  const { failed, category, fingerprint, summary, tests, diagnostics, omitted } = diagnosis;
  // Where the errors are located or come from a test, they say more than the output around them would.
  const explained = diagnosis.causeFound && diagnostics.some(({ line, test, code }) => line ?? test ?? code);
  const lines = explained ? [] : readLines(run);
  const reach = failed === false && tests ? 10 : 200;
  const start = Math.max(0, lines.length - reach);
  // Scrubbed from further up, so that the cut cannot fall inside a private key.
  const from = Math.max(0, start - 200);
  const tail = createScrubber()
    .text(lines.slice(from).join('\n'))
    .split('\n')
    .slice(start - from);
  const told =
    failed === true &&
    tail.every((line) => !line || diagnostics.some(({ message }) => message.includes(line.trim())));
  return {
    failed,
    category,
    fingerprint,
    summary,
    tests,
    errors: fold(diagnostics),
    omittedErrors: omitted,
    tail: told ? [] : foldLines(tail),
    omittedLines: told ? 0 : start,
    logPath: logPath && plainText(logPath),
  };
}

/** The largest count up to `most` that `fits`, or 0. */
function largest(most: number, fits: (count: number) => boolean): number {
  if (fits(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}
