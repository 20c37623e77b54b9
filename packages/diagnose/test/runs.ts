import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Category, Run } from '../src/diagnosis';

/** A real run of a tool on a planted fault. CONTRIBUTING.md explains the labels. */
export interface LabelledRun extends Run {
  id: string;
  failed: boolean;
  category: Category;
  file?: string;
  line?: number;
  code?: string;
  mustContain?: string;
  family?: string;
  rootCauseVisible?: boolean;
}

export const runs = ['labelled', 'tools', 'other-tools'].flatMap((name) => readRuns<LabelledRun>(name));

/** Failed runs, each labelled with whether the tool has reported all planted faults. */
export const completenessRuns = readRuns<Run & { id: string; complete: boolean }>('completeness');

export function failedRun(id: string): Run {
  const run = completenessRuns.find((candidate) => candidate.id === id);
  if (!run) throw new Error(`No run in completeness.jsonl is called ${id}.`);
  return run;
}

export function recorded(id: string): LabelledRun {
  const run = runs.find((candidate) => candidate.id === id);
  if (!run) throw new Error(`No recorded run is called ${id}.`);
  return run;
}

function readRuns<Labelled>(name: string): Labelled[] {
  const text = readFileSync(join(__dirname, 'runs', `${name}.jsonl`), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Labelled);
}
