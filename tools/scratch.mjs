// Scratch workspaces with the packed product in them, for the demo and the end-to-end tests.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('..', import.meta.url));

/** An environment that keeps Nx offline and quiet, and owes nothing to the Nx or npm that may have started us. */
export function scratchEnv(home) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(NX_|KNACK_|GIT_|npm_(package|lifecycle|config_local_prefix)|FORCE_COLOR$|INIT_CWD$)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    NX_TUI: 'false',
    XDG_CACHE_HOME: join(home, 'cache'),
    ...Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((role) => [
        [`GIT_${role}_NAME`, 'Scratch'],
        [`GIT_${role}_EMAIL`, 'scratch@example.com'],
      ]),
    ),
  };
}

export function quietly(cwd, env, program, ...args) {
  const shell = process.platform === 'win32' && program === 'npm';
  return execFileSync(program, args, {
    cwd,
    env,
    shell,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/** Packs what is in dist/ now. The folder that is packed has no `prepare` script, so nothing is built again. */
export function pack(folder, env) {
  const staging = join(folder, 'package');
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  mkdirSync(staging, { recursive: true });
  writeFileSync(join(staging, 'package.json'), JSON.stringify(manifest));
  for (const name of [...manifest.files, 'LICENSE']) {
    cpSync(join(repository, name), join(staging, name), { recursive: true });
  }
  return join(folder, quietly(folder, env, 'npm', 'pack', '--silent', staging).trim());
}

export function install(workspace, env, ...packages) {
  quietly(
    workspace,
    env,
    'npm',
    'install',
    '--save-dev',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    ...packages,
  );
}

export function commitAll(workspace, env) {
  quietly(workspace, env, 'git', 'init', '--quiet', '--initial-branch=main');
  quietly(workspace, env, 'git', 'add', '--all');
  quietly(
    workspace,
    env,
    'git',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '--quiet',
    '--no-verify',
    '--message=Start',
  );
}

export function copyExample(workspace, tarball, env) {
  cpSync(join(repository, 'e2e/example'), workspace, { recursive: true });
  install(workspace, env, tarball);
  commitAll(workspace, env);
}
