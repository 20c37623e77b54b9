import { errorCode, ownPlace } from '../output/places';
import { failure, ignore, type Parser, success } from '../output/reader';

export const nx: Parser = [
  success(
    /^(?:(?:> +)?NX +Successfully ran|Nx read the output from the cache instead of running the command for 1 out of 1 )/,
  ),
  failure(/^(?:> +)?NX +(?:Running targets? .* failed$|Ran targets? )/),
  failure(
    /^(?:Warning: command ".*" exited with non-zero|Failed tasks:$|Hint: run the command with --verbose)/,
  ),
  {
    pattern:
      /^(?:> +)?NX +((?:Cannot|Could not|Unable|Failed|Both|Invalid|No such|The workspace is out of sync|The following projects).*)/,
    read([, message = ''], reader) {
      const details = /[:.]$/.test(message)
        ? reader.peek((text) => !/^(?:Pass --verbose|NX )/.test(text), 4)
        : [];
      reader.report({
        weight: 'error',
        category: /^Cannot find (?:project|target|configuration)/.test(message) ? 'shell' : 'build',
        message: [message, ...details].join('\n'),
      });
    },
  },
  ignore(/^(?:> +)?NX +Running /),
  {
    // What an executor has thrown. Only the advice below it tells it from Nx's other headings.
    pattern: /^(?:> +)?NX +(.+)/,
    read([, message = ''], reader) {
      const below = reader.peek((text) => !/^(?:> +)?NX /.test(text), 8);
      const end = below.findIndex((text) => text.startsWith('Pass --verbose'));
      if (end < 0) return false;
      const details = reader.take(() => true, end);
      return reader.report({
        weight: 'error',
        ...ownPlace(details),
        code: errorCode(message),
        message: [message, ...details].join('\n'),
      });
    },
  },
];
