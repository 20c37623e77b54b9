import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { REPOSITORY, Sandbox } from '../../tools/testing/sandbox';
import { NX_JSON } from './rig/workspace';

/** A native program, so it runs beside any Node. pnpm 11 needs Node 22. */
const PNPM = 'pnpm@12';
const OLDEST_NX = 'nx@22';

/** As a linter would, it reports each call of `fetch`. */
const LINT = `const lines = require('node:fs').readFileSync(process.argv[2], 'utf8').split('\\n');
for (const [index, line] of lines.entries()) {
  if (!line.includes('fetch(')) continue;
  console.log(process.argv[2] + ':' + (index + 1) + ':' + (line.indexOf('fetch(') + 1) + ': F821 Undefined name \`fetch\`');
  process.exitCode = 1;
}`;

test('no package that users get has an install script', () => {
  const { packages } = JSON.parse(readFileSync(`${REPOSITORY}/package-lock.json`, 'utf8'));
  const scripted = Object.keys(packages).filter(
    (path) => path !== '' && packages[path].hasInstallScript && !packages[path].dev,
  );
  expect(scripted).toEqual([]);
});

test('the README installs the tarball that `npm pack` makes', () => {
  expect(readFileSync(`${REPOSITORY}/README.md`, 'utf8')).toContain(
    `/${basename(process.env.E2E_TARBALL)}\n`,
  );
});

test('on the oldest Nx, a frozen pnpm install passes, and a Python rule works', () => {
  const box = new Sandbox({
    '.gitignore': 'node_modules\n.nx\n',
    'package.json': { name: 'top', private: true },
    'pnpm-workspace.yaml': 'strictDepBuilds: true\nstrictPeerDependencies: true\nallowBuilds:\n  nx: true\n',
    'nx.json': { ...NX_JSON, plugins: [] },
    'lint.js': LINT,
    'a.py': 'first = fetch(host, port)\n',
    'b.py': 'def main():\n    return fetch(url, limit)\n',
    '../tools/package.json': {},
  });
  Object.assign(box.env, JSON.parse(process.env.E2E_NPM_ENV), {
    PATH: `${box.top}/tools/node_modules/.bin:${box.path('node_modules/.bin')}:${box.env.PATH}`,
  });
  box.env.pnpm_config_registry = box.sh('npm config get registry').trim();
  box.sh(`cd ../tools && npm install --ignore-scripts --no-audit ${PNPM}`);
  box.sh(`pnpm add -D ${OLDEST_NX} && pnpm add -D ${process.env.E2E_TARBALL} && rm -rf node_modules`);

  expect(box.run('sh', ['-c', 'pnpm install --frozen-lockfile'])).toMatchObject({ status: 0 });
  const installed = readdirSync(box.path('node_modules/.pnpm'));
  expect(installed.filter((name) => name.startsWith('nx@'))).toHaveLength(1);

  box.sh('git init -q && nx g nx-knack:init && git add -A && git commit -qm start');
  const flow = box.workflow({ tasks: [{ id: 'mend', fix: { run: 'node lint.js b.py' } }] });
  box.run('knack', ['exec', '--', 'node', 'lint.js', 'a.py']);
  // Only a rule over the syntax tree can swap another call's arguments.
  box.write({ 'a.py': 'first = load(port, host)\n' });
  box.sh('knack exec -- node lint.js a.py');
  expect(box.run('knack', ['run', flow])).toMatchObject({ status: 0 });
  expect(box.read('b.py')).toBe('def main():\n    return load(limit, url)\n');
}, 600_000);
