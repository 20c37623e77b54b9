import { Sandbox } from '../../../tools/testing/sandbox';
import { readIfThere } from './files';
import {
  canWriteBack,
  editBehindBom,
  lineEndingOf,
  normaliseText,
  readSaved,
  withLineEnding,
} from './saved-text';
import { isText } from './text';

const save = (content) => new Sandbox({ 'a.txt': content }).path('a.txt');

describe.each([
  ['LF', '', '\n'],
  ['CRLF', '', '\r\n'],
  ['a BOM', '\ufeff', '\n'],
  ['a BOM and CRLF', '\ufeff', '\r\n'],
])('a file with %s', (_, mark, ending) => {
  const content = `${mark}{${ending}"é": 1}${ending}`;

  test('is read as text that a parser takes', () => {
    expect(JSON.parse(readIfThere(save(content)))).toEqual({ é: 1 });
  });

  test('is the same as the others once it is normalised', () => {
    expect(normaliseText(readSaved(save(content)))).toBe('{\n"é": 1}\n');
  });

  test('keeps its form through an edit at its start', () => {
    const saved = readSaved(save(content));
    const edited = editBehindBom(saved, (text) => withLineEnding('// a\n', lineEndingOf(text)) + text);
    expect(edited).toBe(`${mark}// a${ending}${content.slice(mark.length)}`);
  });
});

test('a file in another encoding cannot be written back', () => {
  expect(canWriteBack(readSaved(save(Buffer.from('café', 'latin1'))))).toBe(false);
});

test.each(['latin1', 'utf16le'])('%s is not taken for text', (encoding) => {
  expect(isText(Buffer.from('café', encoding))).toBe(false);
});
