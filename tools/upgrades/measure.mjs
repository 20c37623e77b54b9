// Heals a bot's branch for each real upgrade, with the packed product. Usage: node tools/upgrades/measure.mjs [case]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { commitAll, install, pack, quietly, repository, scratchEnv } from '../scratch.mjs';
import { cases } from './cases.mjs';
import { setUpCase } from './set-up.mjs';

const top = mkdtempSync(join(tmpdir(), 'knack-upgrades-'));
const env = { ...scratchEnv(top), XDG_DATA_HOME: join(top, 'data') };
const tarball = pack(top, env);
const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));

for (const [name, upgrade] of Object.entries(cases).filter(([one]) => one === (process.argv[2] ?? one))) {
  const out = join(top, name);
  const workspace = join(out, 'workspace');
  mkdirSync(workspace, { recursive: true });
  const answers = setUpCase(upgrade, workspace, out);
  writeFileSync(join(workspace, 'package.json'), '{ "name": "shop", "private": true }\n');
  writeFileSync(join(workspace, 'nx.json'), '{ "analytics": false, "neverConnectToCloud": true }\n');
  writeFileSync(join(workspace, '.gitignore'), 'node_modules\n.nx\n');
  const old = Object.entries(upgrade.from).map((pair) => pair.join('@'));
  install(
    workspace,
    env,
    '--save-exact',
    `nx@${devDependencies.nx}`,
    `@nx/devkit@${devDependencies.nx}`,
    tarball,
    ...old,
  );
  commitAll(workspace, env);

  // As a bot does, it changes the manifest and the lockfile, and installs nothing.
  quietly(workspace, env, 'git', 'checkout', '-qb', 'bump');
  install(workspace, env, '--save-exact', '--package-lock-only', upgrade.to);
  quietly(workspace, env, 'git', 'commit', '-qam', `Bump to ${upgrade.to}`);
  const heal = timed(workspace, 'knack heal --json');
  const runChecks = () => timed(workspace, `nx run-many -t ${upgrade.target[0]} --skip-nx-cache`).cpu;
  const checksCpu = median([runChecks(), runChecks(), runChecks()]);
  const { status, tasks } = JSON.parse(heal.stdout);
  const isRight = ([path, text]) => readFileSync(join(workspace, path), 'utf8') === text;
  const sum = (source) =>
    tasks[0].outputs.causes.reduce((total, { mended }) => total + (mended?.[source] ?? 0), 0);
  console.log(
    JSON.stringify({
      upgrade: upgrade.to,
      status,
      calls: readFileSync(join(out, 'calls'), 'utf8').split('\n').length - 1,
      right: `${Object.entries(answers).filter(isRight).length} of ${Object.keys(answers).length} files`,
      sites: { agents: sum('agents'), rules: sum('rules'), fixers: sum('fixers') },
      cpu: `${heal.cpu.toFixed(1)} s, ${(heal.cpu / checksCpu).toFixed(1)} times one run of the checks`,
    }),
  );
}
if (process.env.KEEP) console.error(top);
else rmSync(top, { recursive: true });

function timed(cwd, command) {
  const script = `TIMEFORMAT='%U %S'; time node_modules/.bin/${command}`;
  const { stdout, stderr } = spawnSync('bash', ['-c', script], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { stdout, cpu: user + system };
}
