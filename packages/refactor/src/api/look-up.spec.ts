import { listPublicFiles } from '../modules/public-files';
import { lookUpChange } from './look-up';

const moved = (before, after) => [
  { path: 'node_modules/kit/old.d.ts', before },
  { path: 'node_modules/kit/new.d.ts', after },
];
const lookUp = (files, name, ...owners) => {
  const change = lookUpChange(files, name, new Set(owners));
  return change && [change.before, change.after].map((side) => side.map(({ text }) => text).join('\n'));
};

test('a name is compared wherever its file has moved, with its deprecation and no other comment', () => {
  const files = moved(
    '/** Opens. */\nexport function open(path: string): Kit;\nexport const same: 1;',
    '/**\n * Opens.\n * @deprecated Use {@link connect}.\n * @param url Where.\n */\nexport function open(url: URL): Kit;\nexport const same: 1;',
  );
  expect(lookUp(files, 'open')).toEqual([
    'function open(path: string): Kit;\nexport { open };',
    '/** @deprecated Use {@link connect}. */\nfunction open(url: URL): Kit;\nexport { open };',
  ]);
  expect(lookUp(files, 'same')).toBeUndefined();
});

test('for a member that is gone its owner is shown, and no namesake', () => {
  const files = moved(
    'export interface Result { errors: string[] }\nexport interface Tree { errors: 1 }',
    'export interface Result { issues: string[] }\nexport interface Tree { errors: 2 }',
  );
  expect(lookUp(files, 'errors', 'Result')).toEqual([
    'errors: string[]',
    'interface Result { issues: string[] }\nexport { Result };',
  ]);
});

test('the owner of a member that is gone comes with the new types that it names', () => {
  const known = 'export interface Case { id: 1 }\n';
  const before = `${known}export interface Switch { cases: Case[] }`;
  const after = `${known}export interface Group { list: Case[] }\nexport interface Switch { first: Case; groups: Group[] }`;
  const [, now] = lookUp([{ path: 'node_modules/kit/index.d.ts', before, after }], 'cases', 'Switch');
  expect(now.match(/(?<=interface )\w+/g)).toEqual(['Switch', 'Group']);
});

test('a default export that has become a named one is a change', () => {
  const files = moved(
    'declare function size(): 1;\nexport default size;',
    'export declare function size(): 1;',
  );
  expect(lookUp(files, 'size')).toEqual([
    'function size(): 1;\nexport default size;',
    'function size(): 1;\nexport { size };',
  ]);
});

test('an entry leads only to its own declarations', () => {
  const exports = { '.': { types: './v2/index.d.ts' }, './v1': './v1/index.js' };
  const files = new Map([
    ['package.json', JSON.stringify({ exports })],
    ['v1/index.d.ts', ''],
    ['v2/index.d.ts', "export * from './parts.js';"],
    ['v2/parts.d.ts', ''],
  ]);
  expect([...listPublicFiles(files, ['.'])]).toEqual(['package.json', 'v2/index.d.ts', 'v2/parts.d.ts']);
  expect([...listPublicFiles(files, ['./v1'])]).toEqual(['package.json', 'v1/index.d.ts']);
});
