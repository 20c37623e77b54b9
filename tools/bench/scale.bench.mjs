// The packed plugin in workspaces of many projects. Each case is a whole `nx` command, with no daemon.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { commitAll, install, pack, quietly, repository, scratchEnv } from '../scratch.mjs';
import { check, format, inTurn, ratio } from './figures.mjs';

const { nx: NX } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8')).devDependencies;
const EDIT = 'echo edit >> a.txt';
const CHECK = 'test -s a.txt';
const EDITING = { tasks: [{ id: 'edit', run: EDIT }], verify: [{ run: CHECK }] };
// Each Nx process notes its peak as it ends.
const METER = `process.on('exit', () => require('fs').appendFileSync(__dirname + '/peaks', process.resourceUsage().maxRSS + ' '))`;

function workspaceOf({ size, scratch }, workflows, config = {}) {
  const root = join(scratch, 'tree');
  const write = (file, data) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), typeof data === 'string' ? data : JSON.stringify(data));
  };
  const setPlugins = (plugins) => write('nx.json', { analytics: false, neverConnectToCloud: true, plugins });
  setPlugins(['nx-knack']);
  write('package.json', { name: 'scale', private: true });
  write('.gitignore', 'node_modules\n.nx\n');
  write('.knack/config.json', config);
  write('../meter.cjs', METER);
  const targets = {
    plain: { command: `${EDIT} && ${CHECK}`, options: { cwd: '{projectRoot}' } },
    cached: { command: 'true', cache: true },
  };
  for (let n = 0; n < size; n++) {
    write(`libs/p${n}/project.json`, { name: `p${n}`, targets });
    write(`libs/p${n}/a.txt`, `${n}\n`);
    for (const [file, workflow] of Object.entries(workflows)) write(`libs/p${n}/${file}`, workflow);
  }
  const base = scratchEnv(scratch);
  install(root, base, `nx@${NX}`, `@nx/devkit@${NX}`, pack(scratch, base));
  write('node_modules/idle/package.json', { name: 'idle' });
  write('node_modules/idle/index.js', "exports.createNodes = ['**/project.json', () => []];");
  commitAll(root, base);
  const env = {
    ...base,
    CI: '',
    HOME: scratch,
    NX_CACHE_DIRECTORY: join(root, '.nx/cache'),
    NODE_OPTIONS: `--require ${scratch}/meter.cjs`,
  };
  const git = (...args) => quietly(root, env, 'git', ...args);

  /** Times one command, on a clean tree and unless `warm` with no cache. */
  function nx(args, { warm = false, edited } = {}) {
    git('checkout', '-q', 'libs');
    for (const path of ['../peaks', '.git/knack', ...(warm ? [] : ['.nx/cache', '.knack/out'])])
      rmSync(join(root, path), { recursive: true, force: true });
    const startedAt = performance.now();
    quietly(
      root,
      { ...env, ...(!warm && { NX_SKIP_NX_CACHE: 'true' }) },
      join(root, 'node_modules/.bin/nx'),
      ...args,
    );
    const overriddenDuration = performance.now() - startedAt;
    if (edited) check(git('diff', '--name-only', 'libs').split('\n').length === edited + 1, 'the edits');
    return {
      overriddenDuration,
      megabytes: Math.max(...readFileSync(join(scratch, 'peaks'), 'utf8').split(' ').map(Number)) / 1024,
    };
  }
  return { size, nx, setPlugins };
}

const peaks = {};

const setup = (given) => workspaceOf(given, { 'agent-workflow.yaml': EDITING });
const ours = ({ nx, size }) => (peaks[size] = nx(['run-many', '-t', 'agent-workflow'], { edited: size }));

export const editing = defineBenchmark({
  ...inTurn(3, 0),
  sizes: [50],
  setup,
  cases: { plain: ({ nx, size }) => nx(['run-many', '-t', 'plain'], { edited: size }), ours },
  figures: (ms) => [
    ratio('50 editing workflows against 50 nx:run-commands', ms['ours/50'] / ms['plain/50'], { atMost: 8 }),
  ],
});

export const growth = defineBenchmark({
  ...inTurn(3, 0),
  sizes: [50, 500],
  setup,
  cases: { ours },
  figures: (ms) => [
    ratio('Time for a project, at 500 against 50', ms['ours/500'] / 10 / ms['ours/50'], {
      atMost: 1.25,
      detail: `${format(ms['ours/500'] / 500)} ms; ${format(ms['ours/50'] / 50)} ms`,
    }),
    ratio('Peak memory for a project, at 500 against 50', peaks[500].megabytes / 10 / peaks[50].megabytes, {
      atMost: 1.25,
      detail: `${format(peaks[500].megabytes)} MB in all; ${format(peaks[50].megabytes)} MB`,
    }),
  ],
});

export const readOnly = defineBenchmark({
  ...inTurn(5, 1),
  sizes: [50],
  setup: (given) =>
    workspaceOf(given, { 'agent-workflow.yaml': { edits: false, tasks: [{ id: 'read', run: CHECK }] } }),
  cases: {
    plain: ({ nx }) => nx(['run-many', '-t', 'cached'], { warm: true }),
    ours: ({ nx }) => nx(['run-many', '-t', 'agent-workflow'], { warm: true }),
  },
  figures: (ms) => [
    ratio('50 cached read-only workflows against 50 other hits', ms['ours/50'] / ms['plain/50'], {
      atMost: 1.15,
    }),
  ],
});

const graphWith =
  (plugins) =>
  ({ nx, setPlugins }) => {
    setPlugins(plugins);
    return nx(['show', 'projects']);
  };

export const graph = defineBenchmark({
  ...inTurn(15, 1),
  sizes: [500],
  setup,
  cases: { without: graphWith([]), idle: graphWith(['idle']), ours: graphWith(['nx-knack']) },
  figures: (ms) => [
    ratio('The graph of 500 projects, with the plugin against without', ms['ours/500'] / ms['without/500'], {
      atMost: 1.1,
    }),
    ratio('The same, with a plugin that does nothing', ms['idle/500'] / ms['without/500']),
  ],
});

const WAITING = {
  agents: { slow: { type: 'command', command: ['sh', '-c', `sleep 10; ${EDIT}`] } },
  defaultAgent: 'slow',
};

export const sideBySide = defineBenchmark({
  ...inTurn(3, 0),
  sizes: [8],
  setup: (given) =>
    workspaceOf(given, { 'agent-workflow.yaml': { tasks: [{ id: 'ask', agent: 'Edit.' }] } }, WAITING),
  cases: {
    one: ({ nx }) => nx(['run', 'p0:agent-workflow'], { edited: 1 }),
    eight: ({ nx }) => nx(['run-many', '-t', 'agent-workflow', '--parallel=8'], { edited: 8 }),
  },
  figures: (ms) => [
    ratio('Eight isolated agents that wait 10 s, against one', ms['eight/8'] / ms['one/8'], { atMost: 2 }),
  ],
});
