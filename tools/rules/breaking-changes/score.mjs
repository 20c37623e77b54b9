// How many sites of a breaking change do rules mend, and how many do they mend wrongly? See ../README.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readFamily } from './family.mjs';
import { judgeTrial } from './judge.mjs';
import { readOptions } from './options.mjs';
import { proveFamily } from './prove.mjs';
import { printHeading, printResult, printSummary } from './report.mjs';
import { runTrial } from './trial.mjs';

const options = readOptions();
const families = options.families.map((name) => readFamily(name, options));
families.sort((first, second) => first.isTrap - second.isTrap);

const scratch = options.keep ?? mkdtempSync(join(tmpdir(), 'breaking-changes-'));
try {
  if (options.prove) proveFamilies();
  else scoreFamilies();
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true, force: true });
}

function proveFamilies() {
  for (const family of families) {
    if (!proveFamily(family, join(scratch, family.name), options)) process.exitCode = 1;
  }
}

function scoreFamilies() {
  printHeading();
  const results = [];
  for (const family of families) {
    const trial = runTrial(family, join(scratch, family.name), options);
    const result = { family, ...judgeTrial(trial) };
    printResult(result);
    results.push(result);
  }
  printSummary(results, options);
}
