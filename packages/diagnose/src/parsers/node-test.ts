import { indentOf } from '../output/lines';
import { errorCode, ownPlace, placeIn, readErrorBlock } from '../output/places';
import { ignore, type Parser } from '../output/reader';

const EXCUSED = /# (?:TODO|SKIP)/i;

/** node:test in both of its formats, and so TAP in general. */
export const nodeTest: Parser = [
  {
    pattern: /^not ok \d+(?: -)? ?(.*)/,
    read({ 1: test = '', input }, reader) {
      const block =
        reader.next === '---'
          ? reader.takeIndented()
          : reader.take((text) => /^# (?!Subtest|tests )/.test(text), 20);
      if (EXCUSED.test(test)) return;
      const words =
        block[0] === '---' ? (field(block, 'error') ?? field(block, 'message')) : block.join('\n');
      if (/^\d+ subtests? failed$/.test(words ?? '')) reader.failedParents++;
      if (/^(?:\d+ subtests? failed|test failed)$/.test(words ?? '')) return reader.fail('test');
      const name = field(block, 'name');
      const message = (name && words ? `${name}: ${words}` : words) || input;
      const found = ownPlace((field(block, 'stack') ?? '').split('\n')) ?? ownPlace(block);
      reader.report({
        weight: 'error',
        category: 'test',
        ...found,
        code: name,
        test,
        message,
        essence: essenceOf(message),
      });
    },
  },
  {
    pattern: /^✖ (.+) \([\d.]+m?s\)( # .*)?$/,
    read([, test, directive], reader) {
      const block = reader.takeIndented();
      if (directive) return;
      const { message, ...thrown } = readErrorBlock(block);
      const above = reader.lines[reader.start - 1] || reader.lines[reader.start - 2] || '';
      if (!message && indentOf(above) > reader.indent) reader.failedParents++;
      if (!message || message === "'test failed'") return reader.fail('test');
      reader.report({
        weight: 'error',
        category: 'test',
        ...(thrown.file ? thrown : placeIn(reader.previous)),
        code: errorCode(essenceOf(message)),
        test,
        message,
        essence: essenceOf(message),
      });
    },
  },
  {
    pattern: /^[#ℹ] (?:tests|pass) +\d+$/,
    read({ input }, reader) {
      const block = [input, ...reader.take((text) => /^[#ℹ] \w+ +[\d.]+$/.test(text), 10)];
      const count = (name: string) =>
        Number(
          block
            .find((text) => text.startsWith(name, 2))
            ?.split(' ')
            .at(-1) ?? 0,
        );
      const failed = count('fail') + count('cancelled');
      reader.evidence.count({ passed: count('pass'), failed, skipped: count('skip') + count('todo') });
      // The count has a test whose subtest failed, and no suite.
      const parents = Math.max(0, reader.failedParents - count('suites'));
      reader.failedParents = 0;
      reader.totalTests(failed - parents, { isListBelow: reader.next === '✖ failing tests:' });
      if (failed === 0) reader.succeed();
      else reader.report({ weight: 'outcome', category: 'test', message: block.slice(0, 5).join('\n') });
    },
  },
  ignore(/^test at \S+:\d+:\d+$/),
  {
    // What a test file wrote before it crashed comes as comments.
    pattern: /^# (\w*Error\b.*: .*)/,
    read([, message = ''], reader) {
      const comments = reader.take((text) => /^#(?! Subtest| tests)/.test(text), 60);
      reader.report({
        weight: 'logged',
        category: 'test',
        ...ownPlace(comments),
        code: errorCode(message),
        message,
      });
    },
  },
];

/** A scalar of a YAML block whose indentation is gone. */
function field(block: string[], name: string): string | undefined {
  const start = block.findIndex((text) => text.startsWith(`${name}: `));
  const value = block[start]?.slice(name.length + 2);
  if (value === undefined || !/^[|>]-?$/.test(value)) return value?.replace(/^['"]|['"]$/g, '');
  const rest = block.slice(start + 1);
  const end = rest.findIndex((text) =>
    /^(?:code|name|stack|expected|actual|operator|at): |^\.\.\.$/.test(text),
  );
  return rest.slice(0, end < 0 ? undefined : end).join('\n');
}

/** Only one of the two formats puts a code behind the error's name. */
function essenceOf(message: string): string {
  return message.replace(/^(\w+) \[\w+\]:/, '$1:');
}
