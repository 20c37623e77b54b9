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
