// How far does a fix carry over? See ../README.md.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareFamilies } from './families.mjs';
import { judgeTrial } from './judge.mjs';
import { readOptions } from './options.mjs';
import { runTrial } from './trial.mjs';

const FEWEST_FILES = 10;

const options = readOptions();
const suite = JSON.parse(readFileSync(options.suite, 'utf8'));
const families = prepareFamilies(suite).filter(
  ({ rule, files }) => files.length >= FEWEST_FILES && options.only.test(rule),
);
if (families.length === 0) {
  console.error(`No lint rule in ${options.suite} matches ${options.only} and has ${FEWEST_FILES} files.`);
  process.exit(1);
}

const total = { families: 0, sites: 0, right: 0, wrong: 0, files: 0, calls: 0, draftsWrong: 0 };
for (const family of families) {
  const row = scoreFamily(family);
  for (const column of Object.keys(total)) total[column] += row[column];
  console.error(family.rule.padEnd(42), describeRow(row));
}
console.log(JSON.stringify(total));

function scoreFamily(family) {
  const home = mkdtempSync(join(tmpdir(), 'carry-over-trial-'));
  try {
    const trial = runTrial(family, home, options);
    if (options.keep) console.error(trial.root);
    return judgeTrial(family, trial);
  } finally {
    if (!options.keep) rmSync(home, { recursive: true, force: true });
  }
}

function describeRow({ sites, right, wrong, files, calls, draftsWrong }) {
  const summary = `${right}/${sites} right, ${wrong} wrong, ${calls} calls for ${files} files`;
  return options.mode === 'campaign' ? `${summary}, ${draftsWrong} drafts wrong` : summary;
}
