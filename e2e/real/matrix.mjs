// `npm run test:matrix`: the packed plugin on each Nx, Node and package manager. NODES lists the folders that
// hold each `node`, as a PATH does; without it, this Node alone is tried.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { commitAll, pack, quietly, repository, scratchEnv } from '../../tools/scratch.mjs';

const NX = ['22', '23', '24'];
const INSTALLS = {
  npm: ['npm', 'install', '--save-dev', '--prefer-offline', '--no-audit', '--no-fund'],
  pnpm: [join(repository, 'node_modules/.bin/pnpm'), 'add', '--save-dev', '--prefer-offline'],
};
const test = { command: 'node {projectRoot}/main.js', cache: true };
const FILES = {
  'package.json': '{ "name": "matrix", "private": true }',
  'nx.json': '{ "analytics": false, "neverConnectToCloud": true }',
  '.gitignore': 'node_modules\n.nx\n',
  ...Object.fromEntries(
    ['lib', 'app'].flatMap((name) => [
      [`${name}/project.json`, JSON.stringify({ name, targets: { test } })],
      [`${name}/main.js`, ''],
      [
        `${name}/task.ts`,
        "import { defineTask } from 'nx-knack/workflow';\nexport default defineTask({ async execute({ run }) { await run('echo 1 > main.js'); } });",
      ],
      [`${name}/agent-workflow.yaml`, 'tasks: [{ id: edit, uses: ./task.ts }]\nverify: [{ nx: test }]'],
    ]),
  ),
};

function tryOut(root, env) {
  const run = (program, line) =>
    quietly(root, env, join(root, 'node_modules/.bin', program), ...line.split(' '));
  run('nx', 'g nx-knack:benchmark sorting --project=lib');
  run('nx', 'run-many -t agent-workflow');
  assert.equal(readFileSync(join(root, 'app/main.js'), 'utf8'), '1\n');
  run('knack', 'rollback');
  assert.match(run('nx', 'run-many -t agent-workflow --cached-only'), /replayed from the cache/);
  run('nx', 'run lib:pipeline');
  assert.match(run('nx', 'run lib:benchmark --rounds=1'), /grows as/);
  assert.match(run('knack', 'report'), /Wrote/);
  quietly(root, env, 'git', 'clean', '-qfd');
  quietly(root, env, 'git', 'checkout', '-q', '.');
  rmSync(join(root, '.git/knack'), { recursive: true });
}

const top = realpathSync(mkdtempSync(join(tmpdir(), 'knack-matrix-')));
const nodes = process.env.NODES?.split(delimiter) ?? [dirname(process.execPath)];
try {
  const base = scratchEnv(top);
  const tarball = pack(top, base);
  for (const [row, nx] of NX.entries()) {
    for (const [column, [manager, [program, ...flags]]] of Object.entries(INSTALLS).entries()) {
      const root = join(top, `${nx}-${manager}`);
      for (const [file, text] of Object.entries(FILES)) {
        mkdirSync(dirname(join(root, file)), { recursive: true });
        writeFileSync(join(root, file), text);
      }
      quietly(root, base, program, ...flags, `nx@${nx}`, `@nx/devkit@${nx}`, tarball);
      commitAll(root, base);
      // Over the six installs, each Node meets both package managers. ALL=1 tries each on each.
      for (const folder of process.env.ALL ? nodes : [nodes[(row + column) % nodes.length]]) {
        const env = { ...base, PATH: folder + delimiter + base.PATH, HOME: mkdtempSync(join(top, 'home-')) };
        const { version } = JSON.parse(readFileSync(join(root, 'node_modules/nx/package.json'), 'utf8'));
        const name = `Nx ${version}, Node ${quietly(root, env, 'node', '--version').trim()}, ${manager}`;
        try {
          rmSync(join(root, '.nx'), { recursive: true, force: true });
          tryOut(root, env);
          console.log(`ok      ${name}`);
        } catch (error) {
          console.log(`FAILED  ${name}\n${error.message}\n${error.stdout ?? ''}`);
          process.exitCode = 1;
        }
      }
    }
  }
} finally {
  rmSync(top, { recursive: true, force: true });
}
