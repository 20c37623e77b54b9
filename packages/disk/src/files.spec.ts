import { readdirSync } from 'node:fs';
import { Sandbox } from '../../../tools/testing/sandbox';
import { replaceFile } from './files';
import { checkVersion } from './versions';

test('a replaced file has the new content, in a folder that is made for it', () => {
  const box = new Sandbox();
  for (const text of ['a long first text', 'short']) replaceFile(box.path('new/file'), text);
  expect(box.read('new/file')).toBe('short');
  expect(readdirSync(box.path('new'))).toEqual(['file']);
});

test('a replacement that fails leaves what was there, and no temporary file', () => {
  const box = new Sandbox({ 'folder/kept': 'kept' });
  expect(() => replaceFile(box.path('folder'), 'text')).toThrow();
  expect(readdirSync(box.root)).toEqual(['folder']);
  expect(box.read('folder/kept')).toBe('kept');
});

test('a format of another version is refused by name', () => {
  expect(() => checkVersion(2, 1, 'run.json')).toThrow('run.json has format version 2');
});
