// A real Nx workspace with the packed product.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, install, pack, quietly, repository, scratchEnv } from '../../scratch.mjs';
import { check } from '../figures.mjs';
import { writeFiles } from './fixture.mjs';

const ROOT_FILES = {
  'package.json': { name: 'shop', private: true },
  'nx.json': { analytics: false, neverConnectToCloud: true, defaultBase: 'main', plugins: ['nx-knack'] },
  '.gitignore': 'node_modules\n.nx\n',
};

export class NxWorkspace {
  /** The CPU time of the commands since the branch began, and of the processes that they waited for. */
  waitedMs = 0;

  constructor(scratch, files) {
    this.root = join(scratch, 'tree');
    this.home = join(scratch, 'home');
    this.env = laptopEnv(this.home);

    writeFiles(this.root, { ...ROOT_FILES, ...files });
    const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
    const tools = ['nx', 'typescript'].map((name) => `${name}@${devDependencies[name]}`);
    // npm needs the real HOME, for its registry and its cache.
    const installEnv = scratchEnv(scratch);
    install(this.root, installEnv, '--save-exact', ...tools, pack(scratch, installEnv));
    mkdirSync(this.home);
    commitAll(this.root, this.env);
    this.run(['nx', 'show', 'projects'], 0);
  }

  /** Leaves a new branch. No cache has seen its code or its base, and nothing has been learned or copied. */
  startBranch(onMain, onBranch) {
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
    commit(onMain, 'Go on');
    git('checkout', '--quiet', '-B', 'feature');
    commit(onBranch, 'Change parts');
    this.waitedMs = 0;
  }

  run(command, expectedStatus, input = '') {
    const script = 'PATH="$PWD/node_modules/.bin:$PATH"; "$@" 2>&1; status=$?; times >&2; exit $status';
    const options = { cwd: this.root, env: this.env, input, encoding: 'utf8', maxBuffer: Infinity };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', ...command], options);
    check(status === expectedStatus, `${command.join(' ')} ended with ${status}:\n${stdout.slice(-2000)}`);
    for (const [, minutes, seconds] of stderr.matchAll(/(\d+)m([\d.]+)s/g))
      this.waitedMs += (minutes * 60 + Number(seconds)) * 1000;
  }
}

function laptopEnv(home) {
  const inherited = Object.entries(scratchEnv(home)).filter(([name]) => !/^(CI$|TF_BUILD$|XDG_)/.test(name));
  return { ...Object.fromEntries(inherited), HOME: home, XDG_CACHE_HOME: join(home, 'cache') };
}
