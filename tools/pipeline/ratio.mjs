// Times the pipeline against `nx run-many` on the same targets, with real tools and a cold cache.
// node tools/pipeline/ratio.mjs [--projects=20] [--rounds=3] [--parallel=3]   (build first)
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { commitAll, install, pack, quietly, repository, scratchEnv } from '../scratch.mjs';

const { values } = parseArgs({
  options: {
    projects: { type: 'string', default: '20' },
    rounds: { type: 'string', default: '3' },
    parallel: { type: 'string', default: '3' },
  },
});
const [projects, rounds, parallel] = ['projects', 'rounds', 'parallel'].map((name) => {
  if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} must be a whole number, 1 or more.`);
  return Number(values[name]);
});
const CONTENDERS = { 'run-many': ['format', 'lint', 'typecheck', 'test'], pipeline: ['pipeline'] };

const top = realpathSync(mkdtempSync(join(tmpdir(), 'knack-ratio-')));
const workspace = join(top, 'workspace');
const env = scratchEnv(top);
try {
  makeWorkspace();
  const ratios = [];
  for (let round = 1; round <= rounds; round++) {
    // Taking turns to go first spreads other load on the machine over both.
    const order = round % 2 ? Object.keys(CONTENDERS) : Object.keys(CONTENDERS).reverse();
    const seconds = Object.fromEntries(order.map((name) => [name, timeCold(CONTENDERS[name])]));
    ratios.push(seconds.pipeline / seconds['run-many']);
    const times = Object.keys(CONTENDERS).map((name) => `${name} ${seconds[name].toFixed(1)} s`);
    console.log(
      `round ${round}: ${times.join(', ')}, ratio ${ratios.at(-1).toFixed(2)}, load ${loadavg()[0].toFixed(1)}`,
    );
  }
  const sorted = ratios.toSorted((a, b) => a - b);
  const median = (sorted[(rounds - 1) >> 1] + sorted[rounds >> 1]) / 2;
  console.log(
    `median ratio ${median.toFixed(2)}: ${projects} projects, --parallel=${parallel}, no daemon, Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`,
  );
} finally {
  rmSync(top, { recursive: true, force: true });
}

/** The example workspace, with copies of its smallest project in place of its own. */
function makeWorkspace() {
  const example = join(repository, 'e2e/example');
  const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
  const write = (file, data) => writeFileSync(join(workspace, file), JSON.stringify(data, null, 2));
  cpSync(example, workspace, { recursive: true, filter: (path) => path !== join(example, 'packages') });
  const nxJson = read(join(example, 'nx.json'));
  const targetDefaults = { ...nxJson.targetDefaults, format: { cache: true } };
  write('nx.json', { ...nxJson, plugins: ['nx-knack'], targetDefaults });
  const model = read(join(example, 'packages/money/package.json'));
  for (let number = 1; number <= projects; number++) {
    const name = `lib-${number}`;
    cpSync(join(example, 'packages/money'), join(workspace, 'packages', name), { recursive: true });
    const scripts = { ...model.scripts, format: 'prettier --check .' };
    write(`packages/${name}/package.json`, { ...model, name: `@shop/${name}`, scripts, nx: { name } });
  }
  const { prettier } = read(join(repository, 'package.json')).devDependencies;
  install(workspace, env, pack(top, env), `prettier@${prettier}`);
  quietly(workspace, env, process.execPath, 'node_modules/prettier/bin/prettier.cjs', '--write', 'packages');
  commitAll(workspace, env);
}

/** Throws unless every task passes. Nx keeps its cache in the workspace or in HOME, and Jest in TMPDIR. */
function timeCold(targets) {
  for (const cache of ['.nx', '.knack/out']) rmSync(join(workspace, cache), { recursive: true, force: true });
  const home = mkdtempSync(join(top, 'h'));
  const cold = {
    ...env,
    HOME: home,
    TMPDIR: home,
    XDG_CACHE_HOME: home,
    npm_config_update_notifier: 'false',
  };
  const args = ['run-many', `--targets=${targets}`, `--parallel=${parallel}`];
  const startedAt = performance.now();
  const output = quietly(workspace, cold, join(workspace, 'node_modules/.bin/nx'), ...args);
  if (/from the cache|\[local cache\]|\bok cached\b/.test(output))
    throw new Error(`The cache was not cold:\n${output}`);
  return (performance.now() - startedAt) / 1000;
}
