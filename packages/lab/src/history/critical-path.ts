import { inGraphOrder } from '#core';
import type { TaskRecord } from './shape';

/** The chain of needs that takes longest. */
export function criticalPath<Task extends Pick<TaskRecord, 'id' | 'ms' | 'needs'>>(
  tasks: readonly Task[],
): Task[] {
  const best = new Map<string, { total: number; task: Task; via?: string }>();
  const longest = (ids: Iterable<string>) =>
    [...ids].reduce<string | undefined>(
      (a, b) => ((best.get(b)?.total ?? -1) > (best.get(a ?? '')?.total ?? -1) ? b : a),
      undefined,
    );
  for (const task of inGraphOrder(tasks)) {
    const via = longest(task.needs);
    best.set(task.id, { total: task.ms + (best.get(via ?? '')?.total ?? 0), task, via });
  }
  const path = [];
  for (let step = best.get(longest(best.keys()) ?? ''); step; step = best.get(step.via ?? ''))
    path.push(step.task);
  return path.reverse();
}
