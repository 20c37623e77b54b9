import { place } from '../output/places';
import type { Parser } from '../output/reader';

export const biome: Parser = [
  {
    cues: ['━━'],
    pattern: /^(?:([^\s:]+)(?::(\d+):(\d+))? )?([a-z][\w/]*) +(?:FIXABLE +)?━{3}/,
    read([, file, line, column, code = ''], reader) {
      const block = reader.takeIndented();
      const [, mark = '', message = code] = /^([×✖!⚠iℹ]) (.*)/.exec(block[0] ?? '') ?? [];
      const failed = mark === '×' || mark === '✖';
      const closing = !file && /^(?:Some|No files)/.test(message);
      reader.report({
        weight: failed ? (closing ? 'outcome' : 'error') : 'warning',
        category: code === 'format' ? 'format' : 'lint',
        ...place(file, line, column),
        code,
        message,
      });
    },
  },
];
