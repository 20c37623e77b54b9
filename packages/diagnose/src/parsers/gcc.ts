import { place } from '../output/places';
import { error, failure, type Parser, success } from '../output/reader';

/** gcc, clang and javac, the linker, and make. */
export const gcc: Parser = [
  {
    cues: [':#'],
    pattern: /^([^\s:]+\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|mm?|java)):(\d+)(?::(\d+))?: (?:fatal )?error: (.*)/,
    read([, file = '', line, column, first = ''], reader) {
      const symbol = file.endsWith('.java')
        ? reader.peek((_, indent) => indent > 0, 3).filter((text) => text.startsWith('symbol:'))
        : [];
      const code = / \[(-W[\w=,+-]+)\]$/.exec(first);
      const message = [first.slice(0, code?.index), ...symbol].join('\n');
      reader.report({
        weight: 'error',
        category: 'build',
        ...place(file, line, column),
        code: code?.[1],
        message,
      });
    },
  },
  {
    cues: ['undefined ref', 'multiple def'],
    pattern:
      /^(?:\S*ld: )?(?:([^\s:]+):(?:\(\S+\)|(\d+)): )((?:undefined reference to|multiple definition of) [^;]*)/,
    read([, file, line, message = ''], reader) {
      reader.report({ weight: 'error', category: 'build', ...place(file, line), message });
    },
  },
  error(/^(?:(?:\/\S*\/)?ld: (?:cannot find|library not found)|Undefined symbols for architecture)/, 'build'),
  failure(
    /^(?:collect2: error|clang\S*: error: linker command|compilation terminated|ninja: build stopped)/,
    'build',
  ),
  success(/^g?make(?:\[\d+\])?: .*Error \d+ \(ignored\)$/),
  failure(/^g?make(?:\[\d+\])?: \*\*\* (?:\[|Waiting for)/),
  {
    cues: ['*** '],
    pattern: /^(?:g?make(?:\[\d+\])?|(\S+):(\d+)): \*\*\* (.*)/,
    read([, file, line, message = ''], reader) {
      reader.report({ weight: 'error', category: 'build', ...place(file, line), message });
    },
  },
];
