// Starts the knack that is being scored.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Option } from 'commander';
import { repository } from '../scratch.mjs';

export const knackOption = new Option('--knack <main.js>', 'the program to score')
  .default(join(repository, 'dist/packages/cli/src/main.js'), "this clone's build")
  .argParser((path) => resolve(path));

export function demandKnack(command) {
  const { knack } = command.opts();
  if (!existsSync(knack))
    command.error(`No knack at ${knack}. Run "npm run build", or name one with --knack.`);
}

/** What knack prints goes to `run.log` in the workspace's home, in place of the previous run's. */
export function runKnack(knack, { root, home, env }, ...args) {
  const logPath = join(home, 'run.log');
  const log = openSync(logPath, 'w');
  const { status } = spawnSync(process.execPath, [knack, ...args], {
    cwd: root,
    env,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  return { status, output: readFileSync(logPath, 'utf8') };
}

/** A repair exits with 0 if it passed and with 1 if it failed. Anything else cannot be scored. */
export function hasFinished({ status }) {
  return status === 0 || status === 1;
}
