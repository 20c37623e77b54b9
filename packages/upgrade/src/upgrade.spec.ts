import { withVersions } from './bump-manifests';
import { findBumps } from './bumps';
import { findPassages } from './notes/changelog';
import { compareDeclarations } from './notes/types';
import { findPinning } from './pinning';
import { groupByFamily, parseRequest } from './request';

const BUMP = { name: '@acme/kit', from: '1.4.0', to: '2.1.0', manifest: 'package.json' };
const manifest = (range, more = {}) => JSON.stringify({ dependencies: { '@acme/kit': range }, ...more });

test.each([
  ['package-lock.json', (v) => `{"packages":{"node_modules/@acme/kit": {\n "version": "${v}"}}}`],
  ['pnpm-lock.yaml', (v) => `packages:\r\n\r\n  '@acme/kit@${v}':\r\n`],
  ['yarn.lock', (v) => `"@acme/kit@^1.0.0", "@acme/kit@^1.2.0":\n  version "${v}"\n`],
  ['yarn.lock', (v) => `"@acme/kit@npm:^1.0.0":\n  version: ${v}\n`],
  ['bun.lock', (v) => `{"packages":{"@acme/kit": ["@acme/kit@${v}", "", {}, "sha512-x"],}}`],
])('a bump within its range is read from %s', (lockfile, lock) => {
  const state = (version) => (path) => (path === lockfile ? lock(version) : manifest('^1.0.0'));
  const files = { manifests: ['package.json'], lockfile };
  expect(findBumps(files, state('1.4.0'), state('1.9.0'))).toEqual([{ ...BUMP, to: '1.9.0' }]);
  expect(findBumps(files, state('1.9.0'), state('1.4.0'))).toEqual([]);
});

test.each([
  [
    '\ufeff{\r\n\t"dependencies": {"zod": "^3.1.0", "old": "npm:zod@3.0.0"}\r\n}',
    '\ufeff{\r\n\t"dependencies": {"zod": "^4.2.0", "old": "npm:zod@3.0.0"}\r\n}',
  ],
  [
    '{"devDependencies":{"zod":"3.1.0"},"scripts":{"zod":"3"}}',
    '{"devDependencies":{"zod":"4.2.0"},"scripts":{"zod":"3"}}',
  ],
  [
    '{"dependencies":{"zod":"catalog:"},"peerDependencies":{"zod":"^3"}}',
    '{"dependencies":{"zod":"catalog:"},"peerDependencies":{"zod":"^3 || ^4.2.0"}}',
  ],
  ['{"pnpm":{"overrides":{"a>zod@3":"~3.1.0"}}}', '{"pnpm":{"overrides":{"a>zod@3":"~4.2.0"}}}'],
  ['{"workspaces":{"catalog":{"zod":"3.x"}}}', '{"workspaces":{"catalog":{"zod":"^4.2.0"}}}'],
  [
    "catalog:\n  zod: ^3.1.0 # why\ncatalogs:\n  next: { 'zod': '3.2.0' }\n",
    "catalog:\n  zod: ^4.2.0 # why\ncatalogs:\n  next: { 'zod': '4.2.0' }\n",
  ],
])('a version is bumped, and all else stays: %j', (before, after) => {
  expect(withVersions(before, [{ name: 'zod', version: '4.2.0' }])).toBe(after);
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
  expect(findPassages(files, BUMP, ['open'])).toBe(
    '[CHANGELOG.md > 2.0.0 (2026) > Breaking]\n- open is now connect\n\n[README.md > Upgrading]\nReplace open.',
  );
  expect(
    findPassages(new Map([['CHANGELOG.md', '- open\n'.repeat(9999)]]), BUMP, ['open']).length,
  ).toBeLessThan(2500);
});

test('declarations are compared by name, wherever their files have moved', () => {
  const old = new Map([
    ['index.d.ts', 'export declare function open(path: string): Kit;\nexport const same: 1;'],
  ]);
  const now = new Map([
    [
      'v2/kit.d.ts',
      '/**\n * @deprecated Use connect.\n */\nexport function open(\n  path: URL,\n): Kit;\nexport const same: 1;',
    ],
  ]);
  expect(compareDeclarations(old, now, ['open', 'same'])).toBe(
    '- function open(path: string): Kit;\n+ /** @deprecated Use connect. */ function open( path: URL, ): Kit;',
  );
});

test('packages of one family are upgraded together, and a word that is no package is refused', () => {
  const families = groupByFamily(parseRequest('react@19, zod @types/react@19 react-dom@19 nx@23 @nx/js@23'));
  expect(families.map((family) => family.map(({ name }) => name).join())).toEqual([
    'react,@types/react,react-dom',
    'zod',
    'nx,@nx/js',
  ]);
  expect(() => parseRequest('--registry=x')).toThrow('is no package with a version');
});
