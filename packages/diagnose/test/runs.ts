import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Category, Run } from '../src/diagnosis';

/** A real run of a tool on a planted fault. docs/diagnosis.md explains the labels. */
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

export const runs = ['labelled', 'tools', 'other-tools'].flatMap((name) =>
  readFileSync(join(__dirname, 'runs', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as LabelledRun),
);

export function recorded(id: string): LabelledRun {
  const run = runs.find((candidate) => candidate.id === id);
  if (!run) throw new Error(`No recorded run is called ${id}.`);
  return run;
}
