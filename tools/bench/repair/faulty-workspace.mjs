// A real Nx workspace with the packed product, whose branch adds nine unrelated type errors to three projects.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, install, pack, quietly, repository, scratchEnv } from '../../scratch.mjs';
import { check } from '../figures.mjs';
import { createAgent, createCounter, writeFiles } from './fixture.mjs';

const SUITE_CPU_SECONDS = 2;

/** By project and by TypeScript's code: a line, and what mends it. */
const FAULTS = {
  cart: {
    TS2322: ["export const price: number = '12';", 'export const price: number = 12;'],
    TS2339: ['export const size = [1, 2].count;', 'export const size = [1, 2].length;'],
    TS2345: ["export const side = Math.sqrt('4');", 'export const side = Math.sqrt(4);'],
  },
  money: {
    TS2554: ['export const cents = Math.pow(10);', 'export const cents = Math.pow(10, 2);'],
    TS2551: ["export const code = 'eur'.toUppercase();", "export const code = 'eur'.toUpperCase();"],
    TS2304: ['export const limit = ceiling;', 'export const limit = 100;'],
  },
  stock: {
    TS2741: ['export const bin: { row: number } = {};', 'export const bin: { row: number } = { row: 1 };'],
    TS7006: ['export const twice = (n) => n * 2;', 'export const twice = (n: number) => n * 2;'],
    TS2362: ["export const half = 'ten' / 2;", 'export const half = 10 / 2;'],
  },
};
const PROJECTS = Object.keys(FAULTS);
const FAULTY_FILES = PROJECTS.flatMap((project) =>
  Object.values(FAULTS[project]).map((mend, index) => ({
    path: `packages/${project}/src/part${index}.ts`,
    mend,
  })),
);

export class FaultyWorkspace {
  #sampleCount = 0;
  #waitedMs = 0;

  constructor(scratch) {
    this.root = join(scratch, 'tree');
    this.home = join(scratch, 'home');
    this.agent = createAgent(
      scratch,
      FAULTY_FILES.map(({ mend }) => mend),
    );
    this.suiteRuns = PROJECTS.map((project) => createCounter(join(scratch, `runs-of-${project}`)));
    this.env = laptopEnv(this.home);

    writeFiles(this.root, rootFiles(this.agent.config));
    for (const [index, project] of PROJECTS.entries())
      writeFiles(join(this.root, 'packages', project), projectFiles(project, this.suiteRuns[index].file));
    const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
    const tools = ['nx', 'typescript'].map((name) => `${name}@${devDependencies[name]}`);
    // npm needs the real HOME, for its registry and its cache.
    const installEnv = scratchEnv(scratch);
    install(this.root, installEnv, '--save-exact', ...tools, pack(scratch, installEnv));
    mkdirSync(this.home);
    commitAll(this.root, this.env);
    this.run(['nx', 'show', 'projects'], 0);
  }

  /** Leaves a new faulty branch. No cache has seen its code or its base, and nothing has been learned or copied. */
  startSample() {
    const git = (...args) => quietly(this.root, this.env, 'git', ...args);
    const commit = (files, subject) => {
      writeFiles(this.root, files);
      git('add', '--all');
      git('commit', '--quiet', `--message=${subject}`);
    };
    for (const folder of [this.home, join(this.root, '.git/knack')])
      rmSync(folder, { recursive: true, force: true });
    mkdirSync(this.env.XDG_CACHE_HOME, { recursive: true });
    git('worktree', 'prune');

    git('checkout', '--quiet', '--force', 'main');
    const index = `export const sample = ${++this.#sampleCount};\n`;
    commit(
      Object.fromEntries(PROJECTS.map((project) => [`packages/${project}/src/index.ts`, index])),
      'Go on',
    );
    git('checkout', '--quiet', '-B', 'feature');
    commit(
      Object.fromEntries(FAULTY_FILES.map(({ path, mend: [broken] }) => [path, `${broken}\n`])),
      'Add parts',
    );

    for (const counter of [this.agent.calls, ...this.suiteRuns]) counter.reset();
    this.#waitedMs = 0;
  }

  /** `waitedMs` is the CPU time of the commands and of the processes that they waited for. */
  endSample() {
    for (const {
      path,
      mend: [, mended],
    } of FAULTY_FILES)
      check(readFileSync(join(this.root, path), 'utf8') === `${mended}\n`, `the mend of ${path}`);
    return {
      calls: this.agent.calls.read(),
      suiteRuns: this.suiteRuns.map((counter) => counter.read()),
      waitedMs: this.#waitedMs,
    };
  }

  mendByHand() {
    this.run(this.agent.command, 0, FAULTY_FILES.map(({ path }) => `${path}:1\n`).join(''));
  }

  run(command, expectedStatus, input = '') {
    const script = 'PATH="$PWD/node_modules/.bin:$PATH"; "$@" 2>&1; status=$?; times >&2; exit $status';
    const options = { cwd: this.root, env: this.env, input, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', ...command], options);
    check(status === expectedStatus, `${command.join(' ')} ended with ${status}:\n${stdout.slice(-2000)}`);
    for (const [, minutes, seconds] of stderr.matchAll(/(\d+)m([\d.]+)s/g))
      this.#waitedMs += (minutes * 60 + Number(seconds)) * 1000;
  }
}

function laptopEnv(home) {
  const inherited = Object.entries(scratchEnv(home)).filter(([name]) => !/^(CI$|TF_BUILD$|XDG_)/.test(name));
  return { ...Object.fromEntries(inherited), HOME: home, XDG_CACHE_HOME: join(home, 'cache') };
}

function rootFiles(config) {
  return {
    'package.json': { name: 'shop', private: true },
    'nx.json': { analytics: false, neverConnectToCloud: true, defaultBase: 'main', plugins: ['nx-knack'] },
    '.gitignore': 'node_modules\n.nx\n',
    '.knack/config.json': config,
  };
}

function projectFiles(name, counterFile) {
  const targetOf = (command) => ({ command, options: { cwd: '{projectRoot}' }, cache: true });
  return {
    'project.json': { name, targets: { typecheck: targetOf('tsc'), test: targetOf('node suite.test.mjs') } },
    'tsconfig.json': {
      compilerOptions: { strict: true, noEmit: true, skipLibCheck: true, lib: ['es2022'], types: [] },
      include: ['src'],
    },
    'suite.test.mjs': `import { appendFileSync } from 'node:fs';

appendFileSync(${JSON.stringify(counterFile)}, '\\n');
const usedSeconds = ({ user, system }) => (user + system) / 1e6;
while (usedSeconds(process.cpuUsage()) < ${SUITE_CPU_SECONDS});
`,
  };
}
