import { place } from '../output/places';
import { error, type Parser } from '../output/reader';

const SYSTEM_ERROR =
  /No such file or directory|Permission denied|(?:Is|Not) a directory|File exists|Directory not empty|Operation not permitted|No space left|Read-only file system/i;
const SIGNAL = /(?:Segmentation fault|Killed|Aborted|Bus error|Illegal instruction|Floating point exception)/;
const SHELL_ERROR =
  /not found|syntax error|unbound variable|parameter not set|bad (?:substitution|interpreter|option)|unexpected|no matches found|can't cd|cannot |expected|too many arguments|ambiguous redirect|invalid option|parse error/i;

export const shell: Parser = [
  error(/^(?:'[^']{1,200}'|\S{1,100} : The term '[^']{1,200}') is not recognized as /, 'shell'),
  {
    cues: [
      'sh: ',
      'sh:#',
      'sh:cd',
      '(eval',
      ': line',
      'not found',
      'yntax',
      'not set',
      "can't",
      'denied',
      'No such',
      'cannot',
      'Bad s',
    ],
    pattern:
      /^(?:(?:\S*\/)?-?(?:ba|z|da|k)?sh|\(eval\)|(\S+(?=: line \d|: \d+: )))(?::(?: -c:| eval:|[a-z]+:(?=\d))?(?: line | )?(\d+))?: +(.*)/,
    read({ 1: script, 2: line, 3: words = '', input }, reader) {
      const signal = /^\d+ /.test(words) ? SIGNAL.exec(words)?.[0] : undefined;
      if (signal)
        return reader.report({ weight: 'error', category: 'runtime', message: input, essence: signal });
      if (!SHELL_ERROR.test(words) && !SYSTEM_ERROR.test(words)) return false;
      const [, before, after] = /^(\S+): (?:command )?not found$|^command not found: (\S+)/.exec(words) ?? [];
      const missing = before ?? after;
      const denied = /^(\S+): Permission denied$/.exec(words)?.[1];
      return reader.report({
        weight: 'error',
        category: 'shell',
        ...(script ? place(script, line) : place(denied)),
        message: input,
        essence: missing ? `${missing}: command not found` : words,
      });
    },
  },
  {
    // How Unix programs complain: their name, the subject, and the system's words.
    cues: [
      'No such',
      'No space',
      'No module',
      'denied',
      'a directory',
      'not empty',
      'File exists',
      'permitted',
      'Read-only',
      ' option',
      'operand',
      ': (#',
    ],
    pattern:
      /^([a-z/][\w./+-]{0,60}): (?:.*: (?:\[Errno \d+\] )?(?:No such file|Permission denied|(?:Is|Not) a directory|File exists|Directory not empty|Operation not permitted|No space left|Read-only file)|(?:invalid|unrecognized|illegal) option|missing (?:file )?operand|No module named|\(\d+\) )/,
    read({ 1: program = '', input }, reader) {
      if (/^(?:warn|warning|note|info|debug|hint|error|fatal)$/.test(program)) return false;
      const passingBy = /^(?:find|grep|du)$/.test(program) && /(?:denied|a directory)$/.test(input);
      return reader.report({
        weight: passingBy ? 'hint' : 'error',
        category: program === 'curl' ? 'runtime' : 'shell',
        message: input,
      });
    },
  },
  {
    pattern: new RegExp(`^${SIGNAL.source}(?: +\\(core dumped\\))?$`),
    read: ({ input }, reader) =>
      reader.report({
        weight: 'error',
        category: 'runtime',
        message: input,
        essence: SIGNAL.exec(input)?.[0],
      }),
  },
];
