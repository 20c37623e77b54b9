// What the summary gets of the work that comes before a repair.
import type { TaskOutcome } from '#core';
import type { Remark, RepairStep } from '#repair';

export interface Prelude {
  log: string[];
  remarks: Remark[];
  /** For a person to act on. The lines after the first are a list. */
  notes: string[];
}

export function startPrelude(...log: string[]): Prelude {
  return { log, remarks: [], notes: [] };
}

/** Puts it before what the repair has to say. */
export function tellPrelude(prelude: Prelude, outcome: TaskOutcome, { context }: RepairStep): TaskOutcome {
  for (const note of new Set(prelude.notes)) context.logger.warn(note);
  const { log = [], remarks = [], notes = [] } = (outcome.outputs ?? {}) as Partial<Prelude>;
  const said = [...prelude.remarks, ...remarks];
  const outputs = {
    ...outcome.outputs,
    log: [...prelude.log, ...log],
    remarks: said.length > 0 ? said : undefined,
    notes: prelude.notes.length + notes.length > 0 ? [...prelude.notes, ...notes] : undefined,
  };
  return { ...outcome, outputs };
}
