import { Sandbox } from '../../../../tools/testing/sandbox';
import { installationAt } from './installation';
import { pruneBun } from './prune-bun';

const LOCK = { packages: { kit: ['kit@1.0.0'], timer: ['timer@1.0.0'] } };

/** Gives the paths that are left, of those that were installed. */
function prune(versions, links = {}) {
  const box = new Sandbox({
    'package.json': { workspaces: ['libs/*'], dependencies: { timer: '1.0.0' } },
    'libs/a/package.json': { name: 'a', version: '1.0.0' },
    'bun.lock': LOCK,
  });
  for (const [path, version] of Object.entries(versions))
    box.write({ [`${path}/package.json`]: { version } });
  for (const [path, target] of Object.entries(links))
    box.sh(`mkdir -p $(dirname ${path}); ln -s ${target} ${path}`);
  pruneBun(installationAt(box.root, box.root));
  return [...Object.keys(versions), ...Object.keys(links)].filter((path) => box.has(path));
}

test('a hoisted package goes with its programs if the lockfile lacks it, or if it hides the locked one', () => {
  const kept = {
    'node_modules/kit': '1.0.0',
    'node_modules/timer': '1.0.0',
    'node_modules/timer/node_modules/bundled': '1.0.0',
  };
  const extraneous = {
    'node_modules/@kit/added': '1.0.0',
    'node_modules/timer/node_modules/kit': '2.0.0',
    'libs/a/node_modules/kit': '2.0.0',
  };
  const programs = { 'node_modules/.bin/added': '../@kit/added/package.json' };
  expect(prune({ ...kept, ...extraneous }, programs)).toEqual(Object.keys(kept));
});

test("an isolated package's link goes unless it is declared, and a link to the user's own folder stays", () => {
  const versions = { 'node_modules/.bun/timer@1.0.0/node_modules/timer': '1.0.0', own: '1.0.0' };
  const kept = { 'node_modules/timer': '.bun/timer@1.0.0/node_modules/timer', 'node_modules/own': '../own' };
  const undeclared = { 'libs/a/node_modules/timer': '../../../node_modules/timer' };
  expect(prune(versions, { ...kept, ...undeclared })).toEqual(Object.keys({ ...versions, ...kept }));
});
