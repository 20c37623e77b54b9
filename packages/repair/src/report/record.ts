// What a reviewer needs of a repair, and what is too large for its outputs. It is kept with the run.
import { join } from 'node:path';
import { listErrorsOf } from '#checks';
import { replaceFile } from '#disk';
import type { Repair } from '../state/proposal';
import { getLatest, listEdits } from '../state/queries';
import type { Attempt, KeptEdit, Maker, Remark } from '../state/state';
import { getScrubber } from '../state/workspace';
import { listCauses, publishSite, type ReportedSite } from './causes';
import { listMakers } from './makers';

export const REPAIR_RECORD = 'makers.json';

export interface RepairRecord {
  version: 1;
  /** In the order of their edits. */
  makers: Maker[];
  attempts?: Attempt[];
  remarks?: Remark[];
  /** Every error that is left, and the codes and the files of all that there have been. */
  left?: ReportedSite[];
  words?: string[];
}

/** `unread` are the edits that are only offered. Gives the makers, with the keys of their causes. */
export function writeRecord(
  unread: readonly KeptEdit[],
  { state, step }: Pick<Repair, 'state' | 'step'>,
): Maker[] {
  const offered = unread.map((edit): KeptEdit => ({
    ...edit,
    grade: edit.grade === 'drafted' ? 'unread' : edit.grade,
  }));
  const edits = [...listEdits(state), ...offered];
  // A file that a later edit has put back is not in the patch.
  const patched = new Set(step.tree.join(edits.flatMap(({ changes }) => changes)).map(({ path }) => path));
  const makers = edits.flatMap((edit) =>
    listMakers({ ...edit, changes: edit.changes.filter(({ path }) => patched.has(path)) }, step),
  );
  const causes = listCauses(state, step);
  const carried = edits.flatMap((edit) => edit.carried ?? []);
  const titles = new Map<string | undefined, string>([
    ...carried.map(({ title }) => [title, title] as const),
    ...causes.map(({ key, title }) => [key, title] as const),
  ]);
  const words = causes
    .flatMap(({ errors }) => errors)
    .flatMap(({ code, path, file }) => [code, path ?? file]);
  const record: RepairRecord = {
    version: 1,
    makers: makers.map((maker) => ({ ...maker, cause: titles.get(maker.cause) })),
    attempts: state.attempts,
    remarks: state.remarks,
    left: listErrorsOf(getLatest(state).checked).map(publishSite),
    words: [...new Set(words)].filter((word) => word !== undefined),
  };
  if (makers.length + causes.length + state.attempts.length > 0)
    replaceFile(
      join(step.context.artifactsDir, REPAIR_RECORD),
      JSON.stringify(getScrubber(step).value(record)),
      { durable: false },
    );
  return makers;
}
