import { ownPlace, place, placeIn } from '../output/places';
import { failure, type Parser, success } from '../output/reader';

export const cargo: Parser = [
  {
    pattern: /^(error|warning)(?:\[(E\d{4})\])?: (.*)/,
    read([, severity, code, first = ''], reader) {
      if (!/^--> \S+\.rs:/.test(reader.next)) return false;
      const block = reader.take(
        (text, indent) => indent > 0 || /^(?:\d+ +[|+~-]|\.\.\.|help: |note: )/.test(text),
        200,
      );
      // "mismatched types" alone names no error: the label under the carets does.
      const label = block.map((text) => /^\|[ |_-]*\^+ (.+)/.exec(text)?.[1]).find(Boolean);
      return reader.report({
        weight: severity === 'error' ? 'error' : 'warning',
        category: 'build',
        ...placeIn(block[0] ?? ''),
        columnUnit: 'code point',
        code,
        message: label ? `${first}\n${label}` : first,
        essence: first.includes('`') ? first : undefined,
      });
    },
  },
  {
    pattern: /^thread '([^']+)' (?:\(\d+\) )?panicked at (\S+):(\d+):(\d+):$/,
    read({ 1: thread = '', 2: file, 3: line, 4: column, input }, reader) {
      const words = reader.take(
        (text) => !/^(?:note: |stack backtrace:|failures:|---- |test |thread ')/.test(text),
        10,
      );
      const stack = reader.take((text, indent) => indent > 0 || text === 'stack backtrace:', 200);
      const test = thread === 'main' || thread.startsWith('<') ? undefined : thread;
      // A test that should panic prints the same under --nocapture.
      const captured = test === undefined || reader.test === test;
      reader.report({
        weight: captured ? 'error' : 'logged',
        category: 'runtime',
        ...(ownPlace([`${file}:${line}:${column}`, ...stack]) ?? place(file, line, column)),
        test,
        message: words.join('\n') || input,
      });
    },
  },
  {
    pattern: /^---- (\S+) stdout ----$/,
    read([, test], reader) {
      reader.test = test;
    },
  },
  {
    pattern: /^Diff in (\S+?)(?::| at line )(\d+):$/,
    read({ 1: file, 2: line, input }, reader) {
      reader.report({
        weight: 'error',
        category: 'format',
        ...place(file, line),
        message: input,
        essence: 'Diff in',
      });
    },
  },
  failure(/^error: (?:could not compile|aborting due to)/, 'build'),
  failure(/^error: (?:doc)?test failed/, 'test'),
  success(/^Finished .*target\(s\) in /),
];
