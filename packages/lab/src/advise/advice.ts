import { groupBy } from '#disk';
import type { PartRecord, TaskRecord } from '../history/shape';

/** No rule speaks of a workflow or a task with fewer runs than this. */
export const FEWEST_RUNS = 8;

export interface Advice {
  kind: 'flaky' | 'shift' | 'parallel' | 'cache' | 'timeout' | 'agent';
  subject: string;
  advice: string;
  evidence: string;
  gain: string;
}

/** Is given the runs of one workflow on one project, oldest first. */
export type Rule = (runs: PartRecord[], subject: string) => Advice[];

/** Each task that has run often enough, with its runs. */
export function tasksOf(runs: PartRecord[]): { label: string; own: (TaskRecord & { part: PartRecord })[] }[] {
  const ran = runs.flatMap((part) =>
    part.tasks
      .filter(({ status }) => status === 'succeeded' || status === 'failed')
      .map((task) => ({ ...task, part })),
  );
  return [...groupBy(ran, ({ id }) => id).values()]
    .filter((own) => own.length >= FEWEST_RUNS)
    .map((own) => ({ label: own.at(-1)?.label ?? '', own }));
}
