import { place } from '../output/places';
import { failure, ignore, type Parser, type Reader } from '../output/reader';

/** The "stylish" format, which other linters share: a file's name, then one row for each problem. */
export const eslint: Parser = [
  {
    pattern: /^(\d+):(\d+) +(error|warning|✖|⚠|×|‼) +(.*)/,
    read([, line, column, severity = '', rest = ''], reader) {
      const gap = rest.lastIndexOf('  ');
      const ruled = gap > 0 && /^[\w@/()-]+$/.test(rest.slice(gap + 2));
      reader.report({
        weight: /error|✖|×/.test(severity) ? 'error' : 'warning',
        category: 'lint',
        ...place(findHeadingFile(reader), line, column),
        code: ruled ? rest.slice(gap + 2).replace(/[()]/g, '') : undefined,
        message: ruled ? rest.slice(0, gap).trimEnd() : rest,
      });
    },
  },
  failure(/^(?:ESLint found too many warnings|Exceeded maximum number of warnings)/, 'lint'),
  ignore(
    /^(?:✖ )?(?:\d+ errors? and \d+ warnings? (?:are )?potentially fixable|Lint (?:errors|warnings) found in)/,
  ),
  {
    pattern: /^Oops! Something went wrong!/,
    read({ input }, reader) {
      const message = reader.take(() => true, 2).find((text) => !/^ESLint: \d/.test(text)) ?? input;
      reader.report({ weight: 'error', category: 'lint', message });
    },
  },
];

/** The file that a row stands under. A message of several lines may come between two rows. */
export function findHeadingFile(reader: Reader): string | undefined {
  const { previous } = reader;
  const isHeading = !/^\d+:\d+ /.test(previous) && /^\S.*\.\w+$/.test(previous);
  if (isHeading) reader.file = previous;
  else if (reader.evidence.findings.at(-1)?.category !== 'lint') reader.file = undefined;
  return reader.file;
}
