import { groupBy } from '#disk';
import type { ErrorSite } from './sites';

type Told = Pick<ErrorSite, 'path' | 'file' | 'line' | 'column' | 'code' | 'test' | 'message' | 'check'>;

export function placeOf({ path, file = path, line, column, check }: Told): string {
  return file === undefined ? check : [path ?? file, line, line && column].filter(Boolean).join(':');
}

/** The first line of its message, after its code. */
export function gistOf({ code, message }: Told): string {
  const [first = ''] = message.split('\n');
  return code === undefined || first.startsWith(code) ? first : `${code} ${first}`;
}

/** The error in one line, with no place. */
export function headlineOf(error: Told, otherTests = 0): string {
  if (error.test === undefined) return gistOf(error);
  return `${gistOf(error)} (in the test "${error.test}"${otherTests > 0 ? ` and ${otherTests} more` : ''})`;
}

/** Each with its place. Tests that fail at one place in one way share a line. With `whole`, every line of a message. */
export function listErrors(errors: readonly Told[], { most = 20, whole = false } = {}): string {
  const alike = groupBy(errors, (error) => JSON.stringify([placeOf(error), error.message]));
  const groups = [...alike.values()];
  const lines = groups.slice(0, most).map(([one, ...others]) => {
    const rest = whole ? one.message.split('\n').slice(1) : [];
    // A formatter's check prints only the file's name.
    const headline = one.message === placeOf(one) ? 'is not formatted' : headlineOf(one, others.length);
    return [`${placeOf(one)} ${headline}`, ...rest.map((line) => `  ${line}`)].join('\n');
  });
  const unlisted = groups.slice(most).flat().length;
  return [...lines, ...(unlisted > 0 ? [`and ${unlisted} more`] : [])].join('\n');
}

/** A note for each error that is left alone. */
export function describeOld(errors: readonly Told[]): string[] {
  const lines = errors.length > 0 ? listErrors(errors).split('\n') : [];
  return lines.map((line) => `Left alone, as the base has it too: ${line}`);
}
