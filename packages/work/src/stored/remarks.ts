// What the agents of a run's repairs have said, and what the repairs have left to a person. It goes wherever their edits go.
import { z } from 'zod';
import type { StoredRun } from '#core';
import type { Remark } from '#repair';

const holder = z.object({
  remarks: z.array(z.object({ by: z.string(), text: z.string() })).optional(),
  notes: z.array(z.string()).optional(),
});

export interface Said {
  remarks?: Remark[];
  notes?: string[];
}

/** Of a task's outputs, of a repair that waits, or of what a patch says of itself. */
export function readSaid(value: unknown): Said {
  return holder.safeParse(value).data ?? {};
}

export function gatherSaid({ state }: Pick<StoredRun, 'state'>): Said {
  const said = state.outline
    .filter(({ id, type }) => type === 'fix' || (state.header.guard?.applies && id === 'apply'))
    .map(({ id }) => readSaid(state.suspended.get(id)?.carried ?? state.results[id]?.outputs));
  const remarks = said.flatMap((ofTask) => ofTask.remarks ?? []);
  const notes = said.flatMap((ofTask) => ofTask.notes ?? []);
  return { ...(remarks.length > 0 && { remarks }), ...(notes.length > 0 && { notes }) };
}
