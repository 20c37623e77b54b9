// Replays a real commit: its library half is committed on the parent, and healed. The same job is then done as by hand.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { program } from 'commander';
import { demandKnack, knackOption } from '../rules/product.mjs';
import { quietly, scratchEnv } from '../scratch.mjs';
import { compareEdits } from './differences.mjs';
import { meter } from './meter.mjs';

program
  .argument(
    '<clone>',
    'a scratch clone, installed, on the parent. All that git ignores is deleted, but for node_modules',
  )
  .argument('<commit>', 'the commit to replay')
  .requiredOption('--half <pathspec...>', "the library's half of the commit")
  .requiredOption('--out <folder>', 'a new folder for prompts, answers, logs and results')
  .requiredOption('--targets <names>', 'the checks, as Nx targets with commas between them')
  .option(
    '--install <command>',
    'how a person installs, if the half bumps a package. Without it nothing is installed',
  )
  .option('--cache <folder>', "an earlier race's `heal/cache`, which has the agent's copy of the packages")
  .addOption(knackOption)
  .hook('preAction', demandKnack)
  .action((clone, commit, options) => race(resolve(clone), commit, { ...options, out: resolve(options.out) }))
  .parse();

function race(root, commit, options) {
  const { out, targets, install, knack } = options;
  const git = (...args) => quietly(root, scratchEnv(out), 'git', ...args).trim();
  if (git('status', '--porcelain')) program.error(`${root} has uncommitted work. Use a scratch clone.`);
  mkdirSync(out);
  const start = git('rev-parse', '--abbrev-ref', 'HEAD');
  const { base, broken } = commitHalf(git, root, commit, options);

  /** Each side starts with cold caches, and with the packages of the base. */
  function run(side, script) {
    const home = join(out, side);
    mkdirSync(home);
    const env = {
      ...scratchEnv(home),
      ...(options.cache && { XDG_CACHE_HOME: resolve(options.cache) }),
      TMPDIR: home,
      NX_BASE: base,
      PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    };
    git('checkout', '--quiet', '--force', '--detach', base);
    git('clean', '-fdxq', '--exclude=node_modules');
    quietly(root, env, 'bash', '-c', 'rm -rf {.,*,*/*}/node_modules/.{cache,vite,vite-temp}');
    if (install) quietly(root, env, 'bash', '-c', install);
    git('checkout', '--quiet', '-B', 'race', broken);
    return meter(script, { cwd: root, env, stem: home });
  }

  const heal = run('heal', `node ${JSON.stringify(knack)} heal --targets ${targets} --agent waiting`);
  // A heal that fails leaves its edits for a person to accept.
  if (heal.status !== 0) spawnSync(process.execPath, [knack, 'apply'], { cwd: root, stdio: 'ignore' });
  const healed = commitTree(git, 'The heal');
  const checks = `nx affected -t ${targets}`;
  const byHand = run('by-hand', `${install ?? ':'}; ${checks}; git read-tree -um HEAD ${healed}; ${checks}`);
  git('checkout', '--quiet', '--force', start);

  const read = (side, path) =>
    spawnSync('git', ['show', `${{ broken, healed, real: commit }[side]}:${path}`], {
      cwd: root,
    }).stdout.toString();
  const listChanged = (...revisions) => git('diff', '--name-only', '--no-renames', ...revisions).split('\n');
  const paths = new Set(
    [...listChanged(broken, healed), ...listChanged(`${commit}^`, commit)].filter(Boolean),
  );
  const { differingPaths, ...edits } = compareEdits([...paths], read);
  git('diff', `--output=${join(out, 'heal.diff')}`, broken, healed);
  if (differingPaths.length > 0)
    git('diff', `--output=${join(out, 'differences.diff')}`, commit, healed, '--', ...differingPaths);

  const prompts = readdirSync(out).filter((name) => name.endsWith('.prompt'));
  const result = {
    exit: heal.status,
    passesByHand: byHand.status === 0,
    promptCharacters: prompts.map((name) => readFileSync(join(out, name), 'utf8').length),
    rounds: countRounds(heal),
    cpu: { heal: heal.cpu, byHand: byHand.cpu, ratio: heal.cpu / byHand.cpu },
    edits,
  };
  writeFileSync(join(out, 'result.json'), JSON.stringify(result));
  console.log(JSON.stringify(result));
}

function commitHalf(git, root, commit, { half, out, install }) {
  git('checkout', '--quiet', '--detach');
  const agent = { type: 'command', command: [process.execPath, join(import.meta.dirname, 'agent.mjs'), out] };
  const config = { agents: { waiting: agent }, install: Boolean(install) };
  mkdirSync(join(root, '.knack'), { recursive: true });
  writeFileSync(join(root, '.knack/config.json'), `${JSON.stringify(config, null, 2)}\n`);
  const base = commitTree(git, 'Name the agent');
  git('restore', `--source=${commit}`, '--staged', '--worktree', '--', ...half);
  return { base, broken: commitTree(git, git('log', '-1', '--format=%s', commit)) };
}

function commitTree(git, subject) {
  git('add', '--all');
  git('-c', 'core.hooksPath=', 'commit', '--quiet', '--allow-empty', `--message=${subject}`);
  return git('rev-parse', 'HEAD');
}

/** Every start of the checks counts, also of only one of them. */
function countRounds({ processes }) {
  const runsTasks = ({ args: [path = '', command] }) =>
    /\bnx(\.js)?$/.test(path) && ['affected', 'run-many', 'run'].includes(command);
  return processes.filter(runsTasks).length;
}
