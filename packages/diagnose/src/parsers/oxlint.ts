import { type ErrorPlace, isExcerpt, place, placeIn } from '../output/places';
import type { Parser, Reader } from '../output/reader';
import { findHeadingFile } from './eslint';

const RULE = String.raw`([\w@-]+\([\w/-]+\))`;
const PLACE = String.raw`^(\S[^:]*):(\d+):(\d+): `;
const POINTER = /^(?:,-|╭─)\[/;

/** oxlint picks its format by where it runs. An error has the same code and message in each. */
export const oxlint: Parser = [
  {
    pattern: new RegExp(`^([x×!⚠]) ${RULE}: (.*)`),
    read([, mark = '', rule = '', first = ''], reader) {
      const wrapped = reader.take((text) => /^[|│] /.test(text), 20).map((text) => text.slice(2));
      const [pointer = ''] = reader.take((text) => POINTER.test(text), 1);
      reader.take((text) => isExcerpt(text) || /^(?:`-|╰─|help: |note: )/.test(text), 200);
      const message = [first, ...wrapped].join(' ');
      reportProblem(reader, { isError: /[x×]/.test(mark), rule, message, ...placeIn(pointer) });
    },
  },
  {
    cues: ['): '],
    pattern: new RegExp(`${PLACE}(error|warning) ${RULE}: (.*?)(?: help: .*)?$`),
    read([, file, line, column, severity, rule = '', message = ''], reader) {
      reportProblem(reader, { isError: severity === 'error', rule, message, ...place(file, line, column) });
    },
  },
  {
    cues: [')]'],
    pattern: new RegExp(String.raw`${PLACE}(.*) \[(Error|Warning)/${RULE}\]$`),
    read([, file, line, column, message = '', severity, rule = ''], reader) {
      reportProblem(reader, { isError: severity === 'Error', rule, message, ...place(file, line, column) });
    },
  },
  {
    // Its rows in the format "stylish" differ from ESLint's only in how they name the rule.
    pattern: new RegExp(String.raw`^(\d+):(\d+) +(error|warning) +(.*\S)  ${RULE}$`),
    read([, line, column, severity, message = '', rule = ''], reader) {
      const found = place(findHeadingFile(reader), line, column);
      reportProblem(reader, { isError: severity === 'error', rule, message, ...found });
    },
  },
];

interface Problem extends ErrorPlace {
  isError: boolean;
  rule: string;
  message: string;
}

function reportProblem(reader: Reader, { isError, rule, ...problem }: Problem): void {
  reader.report({
    weight: isError ? 'error' : 'warning',
    category: 'lint',
    ...problem,
    code: rule.replace('(', '/').replace(')', ''),
    columnUnit: 'byte',
  });
}
