import { Sandbox } from '../../../../tools/testing/sandbox';
import { findLag } from './behind';
import { installationAt } from './installation';
import { listMembers } from './members';

const YARN_LOCK = '# yarn lockfile v1\n\n"kit@^1.0.0", kit@^1.1.0:\n  version "1.4.0"\n';
const LOCKS = {
  'package-lock.json': JSON.stringify({ packages: { 'node_modules/kit': { version: '1.4.0' } } }, null, 2),
  'pnpm-lock.yaml':
    '---\nimporters: {}\n---\nimporters:\n  .:\n    dependencies:\n      kit:\n        version: 1.4.0(peer@2.0.0)\n',
  'yarn.lock': YARN_LOCK,
  'bun.lock': '{\n"packages": { "kit": ["kit@1.4.0", "", {}], },\n}',
};

function lagOf(manifest, files, installed = '1.4.0') {
  const box = new Sandbox({
    'package.json': manifest,
    'node_modules/kit/package.json': { version: installed },
    ...files,
  });
  return findLag(installationAt(box.root, box.root))?.type;
}

describe.each(Object.entries(LOCKS))('%s', (name, text) => {
  const files = { [name]: `\ufeff${text.replaceAll('\n', '\r\n')}` };

  test('is in step with a range that it meets', () => {
    expect(lagOf({ dependencies: { kit: '^1.0.0' } }, files)).toBeUndefined();
  });

  test('is behind a range that it does not meet', () => {
    expect(lagOf({ dependencies: { kit: '^2.0.0' } }, files)).toBe('lockfile');
  });

  test('names another version than is on the disk', () => {
    expect(lagOf({ dependencies: { kit: '^1.0.0' } }, files, '2.0.0')).toBe('packages');
  });
});

test.each([
  ['an override', { dependencies: { kit: '^2.0.0' }, resolutions: { kit: '^1.0.0' } }],
  ['an optional package', { optionalDependencies: { other: '1.0.0' } }],
  ['a file, a tag and a member', { name: 'own', dependencies: { a: 'file:a', b: 'next', own: '1.0.0' } }],
])('a lockfile is not taken to be behind for %s', (_, manifest) => {
  expect(lagOf(manifest, { 'yarn.lock': YARN_LOCK })).toBeUndefined();
});

test('a lockfile in the middle of a merge is not read', () => {
  expect(
    lagOf({ dependencies: { kit: '^1.0.0' } }, { 'pnpm-lock.yaml': '<<<<<<< ours\na: [\n' }),
  ).toBeUndefined();
});

test.each([
  ['package-lock.json', { 'package.json': { workspaces: ['./libs/*/', '!libs/old'] } }],
  ['yarn.lock', { 'package.json': { workspaces: { packages: ['libs/a'] } } }],
  ['pnpm-lock.yaml', { 'pnpm-workspace.yaml': "\ufeffpackages:\r\n  - 'libs/**'\r\n  - '!**/old/**'\r\n" }],
])('with %s the members are those that the manager lists', (lockfile, files) => {
  const folders = ['.', 'libs/a', 'libs/old', 'libs/a/node_modules/kit', 'examples/demo'];
  const manifests = Object.fromEntries(folders.map((folder) => [`${folder}/package.json`, {}]));
  const box = new Sandbox({ ...manifests, [lockfile]: '', ...files });
  expect(listMembers(installationAt(box.root, box.root))).toEqual(['package.json', 'libs/a/package.json']);
});

describe('an indirect dependency that is locked in two versions', () => {
  const locks = {
    'yarn.lock': `${YARN_LOCK}\npart@^1.0.0:\n  version "1.1.0"\n\npart@1.0.0:\n  version "1.0.0"\n`,
    'bun.lock': { packages: { kit: ['kit@1.4.0'], part: ['part@1.0.0'], 'kit/part': ['part@1.1.0'] } },
  };

  test.each([
    ['yarn.lock', '1.1.0', undefined],
    ['yarn.lock', '1.0.0', 'packages'],
    ['bun.lock', '1.1.0', undefined],
    ['bun.lock', '1.0.0', 'packages'],
  ])('with %s, and %s installed, lags by: %s', (name, version, lag) => {
    const files = {
      [name]: locks[name],
      'node_modules/kit/package.json': { version: '1.4.0', dependencies: { part: '^1.0.0' } },
      'node_modules/part/package.json': { version },
    };
    expect(lagOf({ dependencies: { kit: '^1.0.0' } }, files)).toBe(lag);
  });
});

test.each([
  ['1.1.0', undefined],
  ['1.0.0', 'packages'],
])("a map of Plug'n'Play with version %s lags by: %s", (version, lag) => {
  const files = {
    'yarn.lock': '\n__metadata:\n  version: 8\n\n"part@npm:^1.0.0":\n  resolution: "part@npm:1.1.0"\n',
    '.pnp.cjs': `["part", "virtual:0a1b#npm:${version}"],\\\n`,
  };
  expect(lagOf({}, files)).toBe(lag);
});
