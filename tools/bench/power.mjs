// `node tools/bench/power.mjs [runs]`: how often a comparison with a git ref cries wolf, and how often it
// catches code that does 20% more work. Build first.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { commitAll, scratchEnv } from '../scratch.mjs';

const require = createRequire(import.meta.url);
const { runBenchmarks } = require('#bench');
const { copyCommit, inScratch } = require('#core');
const runs = Number(process.argv[2] ?? 20);

const source = (passes) => `export function work(numbers: number[]) {
  let length = 0;
  for (let pass = 0; pass < ${passes}; pass++) length += JSON.stringify([...numbers].sort((a, b) => a - b)).length;
  return length;
}`;
const BENCH = `import { defineBenchmark } from 'nx-knack/bench';
import { work } from './work';
export default defineBenchmark({ setup: () => Array.from({ length: 500 }, (_, n) => (n * 7919) % 500), cases: { work } });`;

await inScratch(async (scratch) => {
  const root = join(scratch, 'tree');
  mkdirSync(root);
  writeFileSync(join(root, 'work.ts'), source(10));
  writeFileSync(join(root, 'work.bench.ts'), BENCH);
  commitAll(root, scratchEnv(scratch));
  const changes = { 10: [], 12: [] };
  for (let run = 0; run < runs * 2; run++) {
    const passes = run % 2 ? 12 : 10;
    writeFileSync(join(root, 'work.ts'), source(passes));
    const { cases } = await runBenchmarks({
      place: { root, workspace: root },
      folder: '',
      files: ['work.bench.ts'],
      against: { label: 'HEAD', copy: (into) => copyCommit(root, 'HEAD', into) },
      env: process.env,
      signal: new AbortController().signal,
    });
    changes[passes].push(cases[0].change);
  }
  for (const [title, all] of [
    ['The same code', changes[10]],
    ['20% more work', changes[12]],
  ]) {
    const values = all.map(({ value }) => (value * 100).toFixed(1)).sort((a, b) => a - b);
    const alarms = all.filter(({ verdict }) => verdict === 'slower').length;
    console.log(
      `${title}: ${alarms} alarms in ${runs} runs; changes from ${values[0]}% to ${values.at(-1)}%, median ${values[runs >> 1]}%.`,
    );
  }
});
