// What the agents of a run's repairs have said. It goes wherever their edits go.
import { z } from 'zod';
import type { StoredRun } from '#core';
import type { Remark } from '#repair';

const holder = z.object({ remarks: z.array(z.object({ by: z.string(), text: z.string() })) });

/** Of a task's outputs, of a repair that waits, or of what a patch says of itself. */
export function readRemarks(value: unknown): Remark[] {
  return holder.safeParse(value).data?.remarks ?? [];
}

export function listRemarks({ state }: Pick<StoredRun, 'state'>): Remark[] {
  const tasks = state.outline.filter(
    ({ id, type }) => type === 'fix' || (state.header.guard?.applies && id === 'apply'),
  );
  return tasks.flatMap(({ id }) =>
    readRemarks(state.suspended.get(id)?.carried ?? state.results[id]?.outputs),
  );
}
