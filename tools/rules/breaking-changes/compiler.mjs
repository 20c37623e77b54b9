// Runs the TypeScript package in the folder `typescript`.
import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeInto } from '../workspace.mjs';

const ERROR_PLACE = /^(\S+?)\((\d+),\d+\): error/gm;

export function locateTsc(typescript) {
  return join(typescript, 'bin/tsc');
}

export function compile(typescript, root) {
  const options = { cwd: root, encoding: 'utf8', maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [locateTsc(typescript), '--noEmit'],
    options,
  );
  const errors = Array.from(stdout.matchAll(ERROR_PLACE), ([, path, line]) => ({ path, line: Number(line) }));
  if (status !== 0 && errors.length === 0) throw new Error(`tsc failed in ${root}:\n${stdout}${stderr}`);
  return { errors, output: stdout };
}

/** Gives the workspace a `tsc` that counts its runs. Returns a function that reads the count. */
export function installCompiler(typescript, { root, home }) {
  const packageFolder = realpathSync(typescript);
  const tallyPath = join(home, 'checks');
  const script = [
    '#!/bin/sh',
    `echo >> ${quote(tallyPath)}`,
    `exec ${quote(process.execPath)} ${quote(locateTsc(packageFolder))} "$@"`,
  ];
  writeFileSync(tallyPath, '');
  writeInto(root, 'node_modules/.bin/tsc', `${script.join('\n')}\n`, { mode: 0o755 });
  symlinkSync(packageFolder, join(root, 'node_modules/typescript'));
  return () => readFileSync(tallyPath, 'utf8').length;
}

function quote(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
