import { place } from '../output/places';
import type { Parser } from '../output/reader';

/** mypy and pyright. */
export const pythonTypes: Parser = [
  {
    cues: [':#'],
    pattern: /^([^\s:]+\.pyi?):(\d+)(?::(\d+))?(:| -) error: (.*)/,
    read([, file, line, column, separator, first = ''], reader) {
      const own = reader.indent;
      const reasons = reader.take((text, indent) => indent > own && own > 0 && !/:\d+:\d+ - /.test(text), 20);
      const text = [first, ...reasons].join('\n');
      const code = / (?: \[([\w-]+)\]|\((report\w+)\))$/.exec(text);
      const message = text.slice(0, code?.index);
      reader.report({
        weight: 'error',
        category: 'typecheck',
        ...place(file, line, column),
        // mypy counts bytes, and pyright UTF-16 units.
        columnUnit: separator === ':' ? 'byte' : undefined,
        code: code?.[1] ?? code?.[2],
        message,
        essence: message.split('\n')[0],
      });
    },
  },
];
