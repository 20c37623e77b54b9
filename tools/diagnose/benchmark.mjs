// Throughput of diagnosis and scrubbing: node tools/diagnose/benchmark.mjs
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Bench } from 'tinybench';
import { source } from './source.mjs';

const SIZE = 10_000_000;
const CHUNK = 65_536;

const runs = ['labelled', 'tools'].flatMap((name) =>
  readFileSync(new URL(`../../packages/diagnose/test/runs/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
// Each run counts for at most 4,000 characters, or two long and regular ones would be most of the input.
const outputs = (failed) =>
  runs.filter((run) => run.failed === failed).map((run) => `${run.output.slice(0, 4000)}\n`);
const fill = (text) => text.repeat(Math.ceil(SIZE / text.length)).slice(0, SIZE);
const typeErrors = Array.from(
  { length: SIZE / 80 },
  (_, index) => `src/module${index % 900}.ts(${index},7): error TS2304: Cannot find name 'value${index}'.\n`,
);

const progress = Array.from(
  { length: SIZE / 70 },
  (_, index) =>
    `12:00:${10 + (index % 50)} INFO compiled packages/shop/src/module${index}.ts in ${index % 97} ms (cached)\n`,
);

const INPUTS = {
  'an ordinary log': { exitCode: 0, output: fill(progress.join('')) },
  'passing runs': { exitCode: 0, output: fill(outputs(false).join('')) },
  'failing runs': { exitCode: 1, output: fill(outputs(true).join('')) },
  'an error on every line': { exitCode: 1, output: fill(typeErrors.join('')) },
  'one line': { exitCode: 1, output: fill('function(e){return e.token?f(e,"error: a.js:1"):{key:0x1f}};') },
};

const scrubber = source.createScrubber({ NPM_TOKEN: 'a-value-to-look-for', API_KEY: 'another-value' });
function scrub(output) {
  const stream = scrubber.stream();
  for (let start = 0; start < output.length; start += CHUNK) stream.write(output.slice(start, start + CHUNK));
  stream.end();
}

const bench = new Bench({ time: 0, iterations: 7, warmupTime: 0, warmupIterations: 2, throws: true });
for (const [name, run] of Object.entries(INPUTS)) {
  bench.add(`diagnose ${name}`, () => source.diagnose({ command: 'npm run check', ...run }));
  bench.add(`scrub ${name}`, () => scrub(run.output));
}
await bench.run();

console.log(`Median MB/s on 10 MB. Node ${process.version}, ${cpus()[0]?.model}`);
const rate = (task, output) =>
  Math.round(Buffer.byteLength(output) / 1000 / bench.getTask(task).result.latency.p50);
console.table(
  Object.fromEntries(
    Object.entries(INPUTS).map(([name, { output }]) => [
      name,
      { diagnose: rate(`diagnose ${name}`, output), scrub: rate(`scrub ${name}`, output) },
    ]),
  ),
);
