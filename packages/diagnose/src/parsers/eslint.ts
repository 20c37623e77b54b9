import { place } from '../output/places';
import { failure, type Parser } from '../output/reader';

/** The "stylish" format, which other linters share: a file's name, then one row for each problem. */
export const eslint: Parser = [
  {
    pattern: /^(\d+):(\d+) +(error|warning|✖|⚠|×|‼) +(.*)/,
    read([, line, column, severity = '', rest = ''], reader) {
      const { previous } = reader;
      if (!/^\d+:\d+ /.test(previous)) reader.file = /^\S.*\.\w+$/.test(previous) ? previous : undefined;
      const gap = rest.lastIndexOf('  ');
      const ruled = gap > 0 && /^[\w@/()-]+$/.test(rest.slice(gap + 2));
      reader.report({
        weight: /error|✖|×/.test(severity) ? 'error' : 'warning',
        category: 'lint',
        ...place(reader.file, line, column),
        code: ruled ? rest.slice(gap + 2).replace(/[()]/g, '') : undefined,
        message: ruled ? rest.slice(0, gap).trimEnd() : rest,
      });
    },
  },
  failure(/^ESLint found too many warnings/, 'lint'),
  {
    pattern: /^Oops! Something went wrong!/,
    read({ input }, reader) {
      const message = reader.take(() => true, 2).find((text) => !/^ESLint: \d/.test(text)) ?? input;
      reader.report({ weight: 'error', category: 'lint', message });
    },
  },
];
