import type { Weight } from '../output/evidence';
import { FILE, isExcerpt, isFrame, place } from '../output/places';
import type { Parser, Reader } from '../output/reader';

const SEVERITY =
  /^[[(]?(fatal error|error|fatal|failure|warning|warn|\w+Warning|note|info|information|help|hint|remark|style)\b[\])]?(?:\[([\w/-]+)\]| ([A-Z]+\d+)(?=:))?[: -]*/i;
const LEADING_CODE = /^(?:[CEFWR]: )?\[?([A-Z]{1,6}\d{2,5})\b/;
const TRAILING_CODE = / [[(]([a-z@][\w@]*[/-][\w/-]+|[A-Z]{1,4}\d{3,5})[\])]$/;
const CHECKERS = /^(?:lint|typecheck|format)$/;

/** `file:line: message` and its relatives, which most compilers and linters print. */
export const located: Parser = [
  {
    cues: [':#', '(#', ': line'],
    pattern: new RegExp(
      String.raw`^(?:\[?(ERROR|error|WARN(?:ING)?|warning|[ew])\]?:? +|[a-z][a-z\d.]{1,12}: )?(?:file:\/\/)?(${FILE})(?::(\d+)(?:[:.](\d+))?(?:-[\d:.]+)?|(?:: )?\((\d+)(?:, ?(\d+))?[\d,]*\)|: line (\d+)(?:, col (\d+))?)(?::(?!\d+$) *|, *| +- | +)(\S.*)`,
    ),
    read({ 1: label, 2: file, 3: a, 4: b, 5: c, 6: d, 7: e, 8: f, 9: rest = '' }, reader) {
      // Ruby names the method between the place and the error; anything else with "in" is a frame.
      const raised = /^in [`'][^']*': (.+ \(([\w:]+)\))$/.exec(rest);
      if (raised)
        return reader.report({
          weight: 'error',
          ...place(file, a),
          code: raised[2],
          message: raised[1] ?? rest,
        });
      if (/^(?:in |\+0x)/.test(rest)) return true;
      const severity = SEVERITY.exec(rest);
      const message = rest.slice(severity?.[0].length) || rest;
      const code =
        severity?.[2] ?? severity?.[3] ?? LEADING_CODE.exec(message)?.[1] ?? TRAILING_CODE.exec(message)?.[1];
      const weight = weigh(severity?.[1] ?? label, code, reader);
      if (!weight) return true;
      // A bare "Failure" or a line that ends in a colon has its substance below.
      const open = severity?.[0] === rest || rest.endsWith(':');
      const details = open
        ? reader.take((text) => !isExcerpt(text) && !isFrame(text) && !/^\[ |:\d+:/.test(text), 6)
        : [];
      return reader.report({
        weight,
        ...place(file, a ?? c ?? e, b ?? d ?? f),
        code,
        message: [message, ...details].join('\n'),
      });
    },
  },
];

function weigh(severity: string | undefined, code: string | undefined, reader: Reader): Weight | undefined {
  if (severity === undefined)
    return code || CHECKERS.test(reader.category ?? '') ? 'error' : isFrame(reader.next) ? 'logged' : 'hint';
  if (/^(?:e|f)/i.test(severity) && !/warning$/i.test(severity)) return 'error';
  return /^(?:note|help|hint|remark)/i.test(severity) ? undefined : 'warning';
}
