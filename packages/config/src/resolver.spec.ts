import { relative } from 'node:path';
import { Sandbox } from '../../../tools/testing/sandbox';
import { createResolver } from './resolver';

test.each([
  ['./lib', ['lib.js', 'lib.ts']],
  ['./lib.js', ['lib.js', 'lib.ts']],
  ['./lib.ts', ['lib.ts']],
  ['./gone', []],
])('%s leads to %j', (specifier, expected) => {
  const box = new Sandbox({ 'lib.js': '', 'lib.ts': '' });
  const found = createResolver()(box.path('a.js'), specifier);
  expect(found.map((file) => relative(box.root, file))).toEqual(expected);
});

test.each([
  ['no baseUrl', '{ "compilerOptions": { "paths": { "@lib": ["./lib/main.ts"] } } }'],
  ['a BOM and comments', '\ufeff// a\r\n{ "compilerOptions": { "paths": { "@lib": ["./lib/main.ts"], } } }'],
  ['a base', '{ "extends": "./lib/base" }'],
  ['other files', '{ "files": [], "include": [], "extends": ["./lib/base.json"] }'],
])('an alias is followed through a tsconfig with %s', (_, tsconfig) => {
  const box = new Sandbox({
    'tsconfig.json': tsconfig,
    'lib/base.json': { compilerOptions: { baseUrl: '.', paths: { '@lib': ['main.ts'] } } },
    'lib/main.ts': '',
  });
  const resolve = createResolver({ tsconfig: { configFile: box.path('tsconfig.json') } });
  expect(resolve(box.path('flows/a.ts'), '@lib')).toEqual([box.path('lib/main.ts')]);
});
