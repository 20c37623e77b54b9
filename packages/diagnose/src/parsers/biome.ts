import { place } from '../output/places';
import type { Parser } from '../output/reader';

export const biome: Parser = [
  {
    cues: ['━━'],
    pattern: /^(?:([^\s:]+)(?::(\d+):(\d+))? )?([a-z][\w/]*) +(?:[A-Z]+ +)*━{3}/,
    read([, file, line, column, code = ''], reader) {
      const block = reader.takeIndented();
      const [, mark = '', message = code] = /^([×✖!⚠iℹ]) (.*)/.exec(block[0] ?? '') ?? [];
      // A notice fails no check.
      if (mark === 'i' || mark === 'ℹ') return;
      const failed = mark === '×' || mark === '✖';
      const closing = !file && /^(?:Some|No files)/.test(message);
      reader.report({
        weight: failed ? (closing ? 'outcome' : 'error') : 'warning',
        category: code === 'format' ? 'format' : 'lint',
        ...place(file, line, column),
        columnUnit: 'code point',
        code,
        message,
      });
    },
  },
];
