import { randomFrom } from '../../../../tools/testing/random';
import { mergeLines } from './merge-lines';

function merge(base, saved, edited) {
  const { content, isOverruled } = mergeLines({
    base: Buffer.from(base),
    saved: Buffer.from(saved),
    edited: Buffer.from(edited),
  });
  return { text: content.toString(), isOverruled };
}

test.each([
  ['neighbouring lines', 'a\nb\n', 'a\nS\n', 'E\nb\n', 'E\nS\n', false],
  ['one line in the middle of an edit', 'a\nb\nc\n', 'a\nS\nc\n', 'E\nF\nG\n', 'E\nS\nG\n', true],
  ['lines that are all alike', 'a\na\na\n', 'a\na\nS\n', 'E\na\na\n', 'E\na\nS\n', false],
  ['the same change', 'a\nb\n', 'S\nb\n', 'S\nE\n', 'S\nE\n', false],
  ['two additions at one place', 'a\n', 'S\na\n', 'E\na\n', 'S\nE\na\n', false],
  [
    'an addition within lines that the edit removes',
    'a\nb\nc\n',
    'a\nS\nb\nc\n',
    'c\n',
    'a\nS\nb\nc\n',
    true,
  ],
  ['an addition that the save has too', 'a\n', 'E\nS\na\n', 'E\na\n', 'E\nS\na\n', false],
  ['a line that both add, among others', 'a\n', 'X\nS\na\n', 'X\nE\n', 'X\nS\na\n', true],
  ['additions with no line end', 'a\n', 'a\nS', 'a\nE\n', 'a\nS', true],
  ['other line ends', 'a\r\nb\r\n', 'a\r\nS\r\n', '\ufeffE\r\nb\r\n', '\ufeffE\r\nS\r\n', false],
  ['a binary file', 'a\n\0b\n', 'a\n\0S\n', 'E\n\0b\n', 'a\n\0S\n', true],
])('%s', (_, base, saved, edited, text, isOverruled) => {
  expect(merge(base, saved, edited)).toEqual({ text, isOverruled });
});

test('no merge loses a saved line or brings back a deleted one', () => {
  const random = randomFrom(26);
  const base = Array.from({ length: 8 }, (_, n) => `line ${n}\n`);
  const change = (name) =>
    base.flatMap(
      (line, n) => [[], [`${name} ${n}\n`], [line, `${name} ${n}\n`]][Math.floor(random() * 8)] ?? [line],
    );
  for (let round = 0; round < 500; round++) {
    const saved = change('saved');
    const lines = merge(base.join(''), saved.join(''), change('edited').join('')).text.split(/(?<=\n)/);
    expect(lines.filter((line) => line.startsWith('saved'))).toEqual(
      saved.filter((line) => line.startsWith('saved')),
    );
    expect(lines.filter((line) => base.includes(line) && !saved.includes(line))).toEqual([]);
  }
});
