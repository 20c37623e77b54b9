import { inGraphOrder, type RunResult } from '#core';
import type { readCacheState } from '#disk';
import type { Job } from '#workflow';

type Memory = ReturnType<typeof readCacheState>;

const SAMPLES = 5;

export function recordDurations({ durations }: Memory, job: Job, { tasks }: RunResult): void {
  const known = new Map(Object.entries(durations[keyOf(job)] ?? {}));
  const ran = tasks.filter(({ status }) => status === 'succeeded');
  durations[keyOf(job)] = Object.fromEntries(
    ran.map(({ id, metrics }) => [
      id,
      [...(known.get(id) ?? []), Math.round(metrics.wallMs)].slice(-SAMPLES),
    ]),
  );
}

/** The median of each task's latest wall times. */
export function usualDurations({ durations }: Memory, job: Job): Map<string, number> {
  const entries = Object.entries(durations[keyOf(job)] ?? {});
  return new Map(
    entries.map(([id, times]) => [id, times.toSorted((left, right) => left - right)[times.length >> 1] ?? 0]),
  );
}

/** The longest chain of what is left. `spent` has how long each running task has run; a finished one is not among `tasks`. */
export function remainingMs(
  tasks: readonly { id: string; needs?: readonly string[] }[],
  usual: ReadonlyMap<string, number>,
  spent: ReadonlyMap<string, number>,
): number {
  const ends = new Map<string, number>();
  for (const { id, needs = [] } of inGraphOrder(tasks)) {
    const start = needs.reduce((latest, need) => Math.max(latest, ends.get(need) ?? 0), 0);
    ends.set(id, start + Math.max(0, (usual.get(id) ?? 0) - (spent.get(id) ?? 0)));
  }
  return Math.max(0, ...ends.values());
}

function keyOf({ folder, file }: Job): string {
  return `${folder}:${file}`;
}
