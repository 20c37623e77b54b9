import { groupByFamily } from './bump/families';
import { planBump } from './bump/plan';
import { parseRequest } from './bump/request';
import { findPassages } from './notes/changelog';
import { findPinning } from './packages/pinning';

const BUMP = { name: '@acme/kit', key: '@acme/kit', from: '1.4.0', to: '2.1.0', manifest: 'package.json' };
const manifest = (range, more = {}) => JSON.stringify({ dependencies: { '@acme/kit': range }, ...more });
const plan = (text, more = {}) =>
  planBump(new Map([['file', text]]), [{ name: 'zod', version: '4.2.0', ...more }]);

test.each([
  [
    '\ufeff{\r\n\t"dependencies": {"zod": "^3.1.0"}\r\n}',
    '\ufeff{\r\n\t"dependencies": {"zod": "^4.2.0"}\r\n}',
  ],
  [
    '{"devDependencies":{"zod":"3.1.0"},"scripts":{"zod":"3"}}',
    '{"devDependencies":{"zod":"4.2.0"},"scripts":{"zod":"3"}}',
  ],
  [
    '{"dependencies":{"zod":"catalog:"},"peerDependencies":{"zod":"^3"}}',
    '{"dependencies":{"zod":"catalog:"},"peerDependencies":{"zod":"^3 || ^4.2.0"}}',
  ],
  ['{"dependencies":{"zod":"npm:^3.0.0"}}', '{"dependencies":{"zod":"npm:^4.2.0"}}'],
  ['{"dependencies":{"schemas":"npm:zod@~3.0.0"}}', '{"dependencies":{"schemas":"npm:zod@~4.2.0"}}'],
  ['{"resolutions":{"**/zod":"3.1.0"}}', '{"resolutions":{"**/zod":"4.2.0"}}'],
  ['{"overrides":{"zod":{".":"3.1.0"}}}', '{"overrides":{"zod":{".":"4.2.0"}}}'],
  [
    '{"dependencies":{"zod":"^4.0.0"},"overrides":{"zod":"^4.0.0"}}',
    '{"dependencies":{"zod":"^4.2.0"},"overrides":{"zod":"^4.2.0"}}',
  ],
  ['{"workspaces":{"catalog":{"zod":"3.x"}}}', '{"workspaces":{"catalog":{"zod":"^4.2.0"}}}'],
  [
    "catalog:\n  zod: ^3.1.0 # why\ncatalogs:\n  tools: { 'zod': '4.1.0' }\n  zod4: { zod: 4.0.0 }\n",
    "catalog:\n  zod: ^4.2.0 # why\ncatalogs:\n  tools: { 'zod': '4.2.0' }\n  zod4: { zod: 4.2.0 }\n",
  ],
  ['catalogs:\n  tools:\n    zod: 3.1.0\n', 'catalogs:\n  tools:\n    zod: 4.2.0\n'],
])('a version is bumped, and all else stays: %j', (before, after) => {
  expect(plan(before)).toEqual({ texts: new Map([['file', after]]), held: [] });
});

test.each([
  ['overrides:\n  "a>zod": 3.1.0\n', 'one parent'],
  ['overrides:\n  "zod@<3.2": ">=3.2.0"\n', 'some versions'],
  ['{"overrides":{"a":{"zod":"3.1.0"}}}', 'one parent'],
  ['{"resolutions":{"@acme/a/**/zod":"3.1.0"}}', 'one parent'],
  ['{"pnpm":{"overrides":{"zod":">=3.2.0"}}}', 'allows the new version'],
  ['catalogs:\n  zod3: { zod: ^3.1.0 }\n', 'a catalog for an older major'],
  ['catalog: { zod: 4.2.0 }\ncatalogs:\n  stable: { zod: ^3.1.0 }\n', 'a catalog for an older major'],
  ['{"dependencies":{"zod-v3":"npm:zod@3.1.0"}}', 'an alias for an older major'],
  ['{"dependencies":{"zod":"*"}}', 'names no version'],
])('a version that was held back stays, and is listed: %j', (text, reason) => {
  expect(plan(text)).toEqual({ texts: new Map(), held: [expect.stringContaining(reason)] });
});

test('an alias that is asked for by its own name is bumped, and nothing else', () => {
  const { texts } = plan('{"dependencies":{"zod":"3.1.0","zod3":"npm:zod@3.1.0"}}', { alias: 'zod3' });
  expect(texts.get('file')).toBe('{"dependencies":{"zod":"3.1.0","zod3":"npm:zod@4.2.0"}}');
});

test.each([
  [manifest('^1.4.0'), true],
  [manifest('^1.4.0 || ^2.0.0'), true],
  [manifest('file:./vendor/kit'), true],
  [manifest('^2.1.0', { overrides: { '@acme/kit': '1.4.0' } }), true],
  [manifest('^2.1.0', { resolutions: { '**/@acme/kit': '1.4.0' } }), true],
  [manifest('^2.1.0', { devDependencies: { kit1: 'npm:@acme/kit@1' } }), true],
  [manifest('^2.2.0', { devDependencies: { other: '1.0.0' } }), false],
  ['{}', false],
])('%s pins a package back: %s', (after, pins) => {
  expect(findPinning([BUMP], 'package.json', manifest('^2.1.0'), after) !== undefined).toBe(pins);
});

test('only the passages of the versions in between that name something of the error are shown', () => {
  const changelog = `# Changes\n## 3.0.0\n- open is gone again\n## [2.0.0](link) (2026)\n### Breaking\n- open is now connect\n- reopened a bug\n## 1.4.0\n- add open\n`;
  const files = new Map([
    ['CHANGELOG.md', changelog],
    ['README.md', '# Use\n\nCall open.\n\n# Upgrading\n\nReplace open.\n'],
  ]);
  expect(findPassages(files, BUMP, ['open'])).toEqual([
    { heading: 'CHANGELOG.md > 2.0.0 (2026) > Breaking', text: '- open is now connect' },
    { heading: 'README.md > Upgrading', text: 'Replace open.' },
  ]);
});

test('of a long table only the rows that have the name are shown', () => {
  const files = new Map([['MIGRATION.md', `${'| shut | close |\n'.repeat(99)}| open | connect |\n`]]);
  expect(findPassages(files, BUMP, ['open'])).toEqual([
    { heading: 'MIGRATION.md', text: '| open | connect |' },
  ]);
});

test('packages of one family are upgraded together, and a word that is no package is refused', () => {
  const families = groupByFamily(
    parseRequest(
      'react@19, zod @types/react@19 react-dom@19 nx@23 @nx/js@23 typescript typescript-eslint @typescript-eslint/parser',
    ),
  );
  expect(families.map((family) => family.map(({ name }) => name).join())).toEqual([
    'react,@types/react,react-dom',
    'zod',
    'nx,@nx/js',
    'typescript',
    'typescript-eslint,@typescript-eslint/parser',
  ]);
  expect(() => parseRequest('--registry=x')).toThrow('is no package with a version');
});
