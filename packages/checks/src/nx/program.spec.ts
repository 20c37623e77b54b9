import { Sandbox } from '../../../../tools/testing/sandbox';
import { findNx } from './program';

afterEach(() => delete process.versions.pnp);

test.each([
  ['node_modules', undefined],
  ['.nx/installation/node_modules', undefined],
  ['node_modules', '3'],
])("finds the workspace's own Nx in %s, with Plug'n'Play %s", (modules, pnp) => {
  const box = new Sandbox({ [`${modules}/nx/package.json`]: { bin: { nx: 'bin/nx.js' } }, 'lib/a': '' });
  if (pnp) process.versions.pnp = pnp;
  expect(findNx(box.path('lib'))).toBe(box.path(`${modules}/nx/bin/nx.js`));
  expect(findNx(box.out)).toBeUndefined();
});
