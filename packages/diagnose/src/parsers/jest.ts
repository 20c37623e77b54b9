import { errorCode, place, placeIn, readErrorBlock } from '../output/places';
import { error, type Parser } from '../output/reader';

const END = /^(?:● |(?:PASS|FAIL) |Test Suites: |Summary of all failing tests)/;

/** Not called `jest`: under Jest, every module already has a variable of that name. */
export const jestReport: Parser = [
  {
    pattern: /^(PASS|FAIL) +(?:[\w@/-]+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/,
    read([, verdict, file], reader) {
      reader.file = file;
      if (verdict === 'FAIL') reader.fail('test');
    },
  },
  {
    pattern: /^(?:● Console|console\.(?:log|info|warn|error|debug))$/,
    read(_, reader) {
      reader.takeIndented();
    },
  },
  {
    pattern: /^● (.+)/,
    read([, title = ''], reader) {
      if (/Warning:?$|^Cannot log after/.test(title)) return true;
      if (reader.indent === 0 && !/Error:$/.test(title)) return false;
      const block = reader.take((text, indent) => indent > 0 && !END.test(text));
      // A page of advice comes before the syntax error itself.
      const { message, ...thrown } = readErrorBlock(block.slice(block.indexOf('Details:') + 1));
      const inline = /^SyntaxError: (\S+): .*\((\d+):(\d+)\)$/.exec(message);
      const suite = title === 'Test suite failed to run';
      const found = inline
        ? place(inline[1], inline[2], inline[3])
        : suite && !thrown.file
          ? placeIn(message)
          : thrown;
      reader.report({
        weight: 'error',
        category: 'test',
        ...(found?.file ? found : place(reader.file)),
        code: errorCode(message),
        test: suite ? undefined : title,
        message: message || title,
      });
      return true;
    },
  },
  error(/^(?:No tests found, exiting with code 1|Jest: .*threshold)/, 'test'),
];
