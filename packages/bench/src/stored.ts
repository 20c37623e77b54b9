// What outlasts a benchmark's run: a baseline in the project, and the history in the state folder.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError, parseJson, readText, refuseProblems, validate } from '#config';
import { appendJsonLines, readJsonLines, replaceFile } from '#disk';
import { type Results, VERSION } from './results';

export const BASELINE_FILE = 'benchmark.baseline.json';
const HISTORY_FILE = 'benchmarks.jsonl';

const baselineSchema = z.strictObject({
  version: z.literal(VERSION),
  machine: z.string(),
  cases: z.record(z.string(), z.array(z.number().positive()).min(1)),
});

export type Baseline = z.output<typeof baselineSchema>;
type PastResults = Results & { project: string };

export function readBaseline(file: string, shown: string): Baseline {
  if (!existsSync(file)) throw new InputError(`There is no ${shown}. Make it with --save-baseline.`);
  const document = parseJson(readText(file, shown), shown);
  const { value, problems = [] } = validate(baselineSchema, document.data);
  refuseProblems(document, problems);
  return value as Baseline;
}

/** It keeps the cases that were not run, unless they are of another machine. */
export function saveBaseline(file: string, shown: string, { machine, cases }: Results): void {
  const earlier = existsSync(file) ? readBaseline(file, shown) : undefined;
  const fresh = Object.fromEntries(
    cases.map(({ id, rounds }) => [id, rounds.map((ms) => Number(ms.toPrecision(5)))]),
  );
  const baseline = {
    version: VERSION,
    machine,
    cases: { ...(earlier?.machine === machine && earlier.cases), ...fresh },
  };
  replaceFile(file, `${JSON.stringify(baseline, null, 2)}\n`, { mode: 0o644 });
}

export function addToHistory(stateDir: string, results: PastResults): void {
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  appendJsonLines(join(stateDir, HISTORY_FILE), [results]);
}

/** Oldest first. A line that was cut short is passed over. */
export function readHistory(stateDir: string): PastResults[] {
  return readJsonLines(join(stateDir, HISTORY_FILE), VERSION);
}
