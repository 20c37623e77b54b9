import { Sandbox } from '../../../tools/testing/sandbox';
import { listCompanions } from './bump/families';
import { describeSurroundings } from './notes/surroundings';
import { findBumps } from './packages/bumps';
import { Packages } from './packages/workspace';

const HOME = { repository: { url: 'git+https://example.com/kit.git' } };

/** Each of the packages is declared and installed. */
function install(manifests) {
  const entries = Object.entries(manifests);
  const { root } = new Sandbox({
    'package.json': {
      dependencies: Object.fromEntries(entries.map(([name, { version }]) => [name, version])),
    },
    ...Object.fromEntries(
      entries.map(([name, rest]) => [`node_modules/${name}/package.json`, { name, ...rest }]),
    ),
  });
  return new Packages({ workspace: root, tree: { root } });
}

test.each([
  ['pins the leader', 'kit-dom', { version: '1.4.0', peerDependencies: { kit: '^1.4.0' } }, '>=2 <=2.1.0'],
  ['is of its repository', 'kit-dom', { version: '1.1.0', ...HOME }, '>=2 <=2.1.0'],
  ['has its types', '@types/kit', { version: '1.0.3' }, '2'],
  ['is asked for by the new version', 'kit-core', { version: '7.0.0', ...HOME }, '>=8.0.0 <9.0.0-0'],
  [
    'only works with it',
    'kit-plugin',
    { version: '1.4.0', peerDependencies: { kit: '^1 || ^2' } },
    undefined,
  ],
  ['has versions of its own', 'kit-icons', { version: '5.0.0', ...HOME }, undefined],
])('a package that %s: %s', (_, name, manifest, range) => {
  const packages = install({ kit: { version: '1.4.0', ...HOME }, [name]: manifest });
  const leader = { name: 'kit', version: '2.1.0', asksFor: { 'kit-core': '^8.0.0' } };
  expect(listCompanions(leader, packages.listDependencies(), packages.folder)[0]?.version).toBe(range);
});

test('the agent is told what the new version asks of the workspace', () => {
  const packages = install({
    kit: { version: '2.0.0', type: 'module', peerDependencies: { core: '>=6', met: '*' } },
    core: { version: '5.2.0' },
    met: { version: '1.0.0' },
    typescript: { version: '3.0.3' },
  });
  const bump = { name: 'kit', key: 'kit', manifest: 'package.json' };
  expect(
    describeSurroundings([bump], [{ path: 'node_modules/kit/index.d.ts', message: '' }], packages),
  ).toEqual([
    'kit asks for core >=6, and the workspace has 5.2.0.',
    expect.stringContaining('ES module only'),
    expect.stringContaining('the workspace has: typescript 3.0.3.'),
    expect.stringContaining('You may raise'),
  ]);
});

test('the types of a companion move too', () => {
  const old = { version: '1.4.0', ...HOME };
  const packages = install({ kit: old, 'kit-dom': old, '@types/kit-dom': { version: '1.0.1' } });
  const companions = listCompanions(
    { name: 'kit', version: '2.1.0' },
    packages.listDependencies(),
    packages.folder,
  );
  expect(companions.map(({ name }) => name)).toEqual(['kit-dom', '@types/kit-dom']);
});

test('a first lockfile is no bump', () => {
  const dependency = { manifest: 'package.json', key: 'kit', name: 'kit', range: '^1.0.0', isBinding: true };
  expect(findBumps([dependency], [{ ...dependency, locked: '1.4.0' }])).toEqual([]);
});
