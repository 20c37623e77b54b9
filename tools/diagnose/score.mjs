// Scores `diagnose` on labelled runs: node tools/diagnose/score.mjs <corpus.jsonl>... [--misses]
// CONTRIBUTING.md lists the labels.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { source } from './source.mjs';

const { values, positionals } = parseArgs({
  options: { misses: { type: 'boolean' } },
  allowPositionals: true,
});
if (positionals.length === 0) {
  console.error('Usage: node tools/diagnose/score.mjs <corpus.jsonl>... [--misses]');
  process.exit(2);
}

const sameFile = (a, b) => a !== undefined && (`/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`));
const visible = (run) => run.failed && run.rootCauseVisible !== false;
const firstThree = (run) => run.found.diagnostics.slice(0, 3);
const holdsCause = (run, { message }) => message.includes(run.mustContain ?? '');

/** Each measure: its name, the runs it applies to, and whether a run is right. */
const MEASURES = [
  ['verdict', () => true, (run) => run.found.failed === run.failed],
  [
    'category',
    (run) => visible(run) && run.category,
    (run) => [run.category, ...(run.alsoCategory ?? [])].includes(run.found.category),
  ],
  [
    'cause in first three',
    (run) => visible(run) && run.mustContain,
    (run) => firstThree(run).some((found) => holdsCause(run, found)),
  ],
  [
    'file and line',
    (run) => visible(run) && run.file,
    (run) =>
      firstThree(run).some(({ file, line }) => sameFile(file, run.file) && (!run.line || line === run.line)),
  ],
  ['completeness', (run) => 'complete' in run, (run) => run.found.complete === run.complete],
  [
    'one fingerprint in its family',
    (run) => run.family,
    (run, runs) =>
      runs.every((other) => other.family !== run.family || other.found.fingerprint === run.found.fingerprint),
  ],
  [
    'no fingerprint of another family',
    (run) => run.family,
    (run, runs) =>
      runs.every((other) => other.family === run.family || other.found.fingerprint !== run.found.fingerprint),
  ],
];

for (const path of positionals) {
  const runs = readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))
    .map((run) => ({ ...run, found: source.diagnose(run) }));
  console.log(path);
  for (const [name, applies, isRight] of MEASURES) {
    const cases = runs.filter(applies);
    if (cases.length === 0) continue;
    const misses = cases.filter((run) => !isRight(run, cases));
    console.log(`  ${name.padEnd(34)}${cases.length - misses.length}/${cases.length}`);
    if (values.misses) for (const run of misses) console.log(`    ${run.id}: ${run.found.summary}`);
  }
}
