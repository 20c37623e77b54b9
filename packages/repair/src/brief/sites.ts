// The errors of a brief. Each starts a line with its place, and no other place starts one.
import { join } from 'node:path';
import { type ErrorSite, headlineOf, placeOf } from '#checks';
import { groupBy, readIfFile } from '#disk';
import { count } from '#terminal';

const LONGEST_SOURCE = 200;
const MOST_MESSAGE_LINES = 20;
const LONGEST_MESSAGE_LINE = 600;

export class SiteWriter {
  private readonly files = new Map<string, string[]>();

  constructor(private readonly workspace: string) {}

  /** A message stands at its first site alone, and so does a place at which several tests fail. */
  write(errors: readonly ErrorSite[]): string {
    const alike = [...groupBy(errors, ({ code, message }) => `${code} ${message}`).values()];
    const writeAlike = (sites: ErrorSite[]) =>
      [...groupBy(sites, describePlace).values()].map((ofPlace, index) => {
        const [first, ...others] = ofPlace;
        const isOfTests = others.length > 0 && ofPlace.every(({ test, line }) => test && line);
        return isOfTests
          ? `${this.writeSite(first, index > 0)}\n  The same in ${count(others.length, 'more test')}.`
          : ofPlace.map((site, position) => this.writeSite(site, index + position > 0)).join('\n');
      });
    return alike.flatMap(writeAlike).join('\n');
  }

  writeSite(error: ErrorSite, isRepeated: boolean): string {
    const source = this.readSource(error);
    const lines = isRepeated ? [describeRepeat(error)] : describeFirst(error);
    return [...lines, ...(source ? [`    | ${source}`] : [])].join('\n');
  }

  /** Of a long line, the part around the error. */
  readSource({ path, line, column = 1 }: ErrorSite): string {
    if (path === undefined || line === undefined) return '';
    const file = join(this.workspace, path);
    const lines = this.files.get(path) ?? (readIfFile(file) ?? '').split('\n');
    this.files.set(path, lines);
    const text = lines[line - 1] ?? '';
    const start = text.length > LONGEST_SOURCE ? Math.max(0, column - LONGEST_SOURCE / 2) : 0;
    return text
      .slice(start, start + LONGEST_SOURCE)
      .trim()
      .replace(/(?!\t)\p{Cc}/gu, ' ');
  }
}

function describeFirst(error: ErrorSite): string[] {
  // A formatter's check prints only the file's name.
  const headline = error.message === error.file ? 'is not formatted' : headlineOf(error);
  const details = error.message.split('\n').slice(1, MOST_MESSAGE_LINES);
  return [`${describePlace(error)} ${headline}`, ...details.map((line) => `  ${line}`)].map((line) =>
    line.slice(0, LONGEST_MESSAGE_LINE),
  );
}

function describeRepeat(error: ErrorSite): string {
  const { code, test } = error;
  return [describePlace(error), code, test === undefined ? '(the same)' : `(the same, in the test "${test}")`]
    .filter(Boolean)
    .join(' ');
}

/** An error in no file has only its check for a place. */
function describePlace(error: ErrorSite): string {
  return (error.file ?? error.path) === undefined ? `\`${error.check}\`:` : placeOf(error);
}
