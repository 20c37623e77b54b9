import { place } from '../output/places';
import type { Parser } from '../output/reader';

const EXCERPT = /^(?:\d+ (?!errors?\b)|\d+$|~|\.\.\.)/;

export const tsc: Parser = [
  {
    cues: ['r TS'],
    pattern:
      /^(?:([^:]{1,240}?|[A-Za-z]:[^:]{1,240}?)(?:\((\d+),(\d+)\): |:(\d+):(\d+) - ))?error (TS\d+): (.*)/,
    read([, file, line, column, prettyLine, prettyColumn, code, message = ''], reader) {
      const own = reader.indent;
      const reasons = reader.take(
        (text, indent) => indent > own + 1 && !/^(?:\d+ |~)|error TS\d/.test(text),
        20,
      );
      // The excerpt, and the places that have to do with the error.
      if (prettyLine)
        reader.take(
          (text, indent) => (indent > own + 1 || EXCERPT.test(text)) && !/error TS\d/.test(text),
          100,
        );
      reader.report({
        weight: 'error',
        category: 'typecheck',
        ...place(file, line ?? prettyLine, column ?? prettyColumn),
        code,
        message: [message, ...reasons].join('\n'),
        essence: message,
      });
    },
  },
  {
    pattern: /^Errors {2}Files$/,
    read(_, reader) {
      reader.take((text) => /^\d+ {2}\S/.test(text));
    },
  },
];
