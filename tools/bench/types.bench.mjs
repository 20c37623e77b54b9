// What a screen for type errors costs after an edit: one library and five projects that use it, in 150 files.
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { repository } from '../scratch.mjs';
import { busyMs, check, format, inTurn, ratio } from './figures.mjs';

const { Types } = createRequire(import.meta.url)('#types');

const TYPESCRIPT = join(repository, 'node_modules/typescript');
const APPS = ['app1', 'app2', 'app3', 'app4', 'app5'];
const FILES_A_PROJECT = 25;
const compilerOptions = { strict: true, skipLibCheck: true, noEmit: true, module: 'preserve', types: [] };

function setup({ scratch }) {
  const write = (path, text) => {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), text);
  };
  for (let index = 0; index < FILES_A_PROJECT; index++) {
    write(`lib/f${index}.ts`, 'export const price = (items: number[]) => items.length;\n');
    for (const app of APPS)
      write(`${app}/f${index}.ts`, `import { price } from '../lib/f${index}';\nprice([1]).toFixed();\n`);
  }
  for (const app of APPS) write(`${app}/tsconfig.json`, JSON.stringify({ compilerOptions }));
  mkdirSync(join(scratch, 'node_modules'));
  symlinkSync(TYPESCRIPT, join(scratch, 'node_modules/typescript'));

  const logger = { ...console, debug() {} };
  const types = new Types({ runId: 'bench', env: process.env, logger, signal: new AbortController().signal });
  return { scratch, write, types, turn: 0 };
}

/** Edits each project, and takes the CPU time of finding its one error. */
const screenWith = (countErrors) => async (workspace) => {
  const { scratch, write } = workspace;
  for (const app of APPS) write(`${app}/edited.ts`, `export const name: string = ${++workspace.turn};\n`);
  const before = busyMs();
  for (const app of APPS)
    check((await countErrors(join(scratch, app, 'tsconfig.json'), workspace)) === 1, 'one error');
  return { overriddenDuration: busyMs() - before };
};

export const screen = defineBenchmark({
  ...inTurn(5, 1),
  setup,
  cases: {
    cold: screenWith((config) => {
      const { stdout } = spawnSync(process.execPath, [join(TYPESCRIPT, 'bin/tsc'), '-p', config]);
      return String(stdout).match(/error TS/g)?.length;
    }),
    warm: screenWith(async (config, { types }) => (await types.listErrors({ config }))?.length),
  },
  figures: (ms) => [
    ratio('CPU time of a cold tsc for each project, against a warm screen', ms.cold / ms.warm, {
      atLeast: 5,
      detail: `${format(ms.cold / 1000)} CPU s; ${format(ms.warm / 1000)} CPU s`,
    }),
  ],
});
