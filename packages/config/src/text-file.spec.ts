import { Sandbox } from '../../../tools/testing/sandbox';
import { lineAt, MAX_TEXT_BYTES, readText } from './text-file';

function read(content) {
  return readText(new Sandbox({ file: content }).path('file'), 'flow.yaml');
}

describe('a file is read the same', () => {
  test.each([
    ['with a byte order mark', '\ufeffone\ntwo\n'],
    ['with CRLF', 'one\r\ntwo\r\n'],
    ['with CR alone', 'one\rtwo\r'],
    ['with mixed line endings', 'one\r\ntwo\n'],
  ])('%s', (_, content) => expect(read(content)).toBe('one\ntwo\n'));
});

test('letters beyond ASCII stay as they are', () => expect(read('é 日本 🙂')).toBe('é 日本 🙂'));

test('an empty file is empty text', () => expect(read('')).toBe(''));

test('a file of just the largest size is read', () =>
  expect(read('x'.repeat(MAX_TEXT_BYTES))).toHaveLength(MAX_TEXT_BYTES));

describe('a file is refused', () => {
  test('in Latin-1, at the line of the first such letter', () =>
    expect(() => read(Buffer.from('one\r\ncafé\r\n', 'latin1'))).toThrow(
      'flow.yaml:2: this is not UTF-8 text. Save the file as UTF-8.',
    ));

  test('in UTF-16, as PowerShell writes it', () =>
    expect(() => read(Buffer.from('\ufeffone', 'utf16le'))).toThrow('flow.yaml:1: this is not UTF-8 text'));

  test('with a null byte', () => expect(() => read('one\n\n\0')).toThrow('flow.yaml:3: this is not UTF-8'));

  test('past the largest size', () =>
    expect(() => read('x'.repeat(MAX_TEXT_BYTES + 1))).toThrow('past the limit of 1 MB'));

  test.each([
    ['that is missing', 'missing', 'flow.yaml does not exist.'],
    ['that is a folder', 'folder', 'flow.yaml is not a file.'],
    ['below another file', 'folder/file/deeper', 'flow.yaml cannot be read (ENOTDIR).'],
  ])('%s', (_, path, message) => {
    const box = new Sandbox({ 'folder/file': '' });
    expect(() => readText(box.path(path), 'flow.yaml')).toThrow(message);
  });
});

test.each([
  ['the start', 0, 1],
  ["a line's own ending", 1, 1],
  ['a blank line', 2, 2],
  ['what lies past the end', 99, 3],
])('the line of %s is counted from 1', (_, offset, line) => expect(lineAt('a\n\nb', offset)).toBe(line));
