import { errorCode, place, placeIn, readErrorBlock } from '../output/places';
import { error, type Parser, type Reader } from '../output/reader';

const END = /^(?:● |(?:PASS|FAIL) |Test Suites: |Summary of all failing tests)/;
const MOST_LINES_TO_STACK = 300;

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
    read([, heading = ''], reader) {
      if (/Warning:?$|^Cannot log after/.test(heading)) return true;
      if (reader.indent === 0 && !/Error:$/.test(heading)) return false;
      const title = [heading, ...takeRestOfTitle(reader)].join(' ');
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

/** A title's further lines are printed as they are. The error below them is indented, down to its stack. */
function takeRestOfTitle(reader: Reader): string[] {
  const indents: number[] = [];
  const lines = reader.peek(
    (text, indent) => !END.test(text) && indents.push(indent) > 0,
    MOST_LINES_TO_STACK,
  );
  const stack = lines.findIndex(
    (text, index) => text.startsWith('at ') && Number(indents[index]) > reader.indent,
  );
  const last = indents.slice(0, Math.max(0, stack)).findLastIndex((indent) => indent <= reader.indent);
  return reader.take(() => true, last + 1);
}
