// An edit that only a person can accept stands while the other causes are mended. It never stays in the user's tree.
import { isGreen } from '#checks';
import { listFiles } from '#core';
import { accept } from '../accept/accept';
import { isGenerated } from '../generated/marks';
import type { Repair } from '../state/proposal';
import { getLatest, listDoubts, listEdits } from '../state/queries';
import { addStage, goBack } from './stages';

/** The latest edit may have taken a doubtful one back. */
export function noteRestored({ state, step }: Repair): void {
  const doubts = listDoubts(state);
  const { edit } = getLatest(state);
  if (!edit || doubts.length === 0) return;
  const changed = new Set(
    step.tree.join(listEdits(state).flatMap(({ changes }) => changes)).map(({ path }) => path),
  );
  edit.restored = doubts.map(({ path }) => path).filter((path) => !changed.has(path));
}

/** For a repair whose edits stay. The doubtful files go into an offer, and the others stay if they help without them. */
export async function withholdDoubts(repair: Repair): Promise<void> {
  const { state, step } = repair;
  const findings = listDoubts(state);
  if (findings.length === 0) return;
  const first = listEdits(state).findIndex(({ doubts }) => doubts?.length);
  const edits = listEdits(state).slice(first);
  const changes = step.tree.join(edits.flatMap((edit) => edit.changes));
  state.offers.push({ changes, findings, passes: isGreen(getLatest(state).checked) });
  const undone = [...state.library.undone];
  await goBack(first, repair);
  // What is taken back here is in the offer.
  state.library.undone = undone;

  // What a generator has written comes from the rest of its edit.
  const causes = edits.filter(({ doubts }) => doubts?.some(({ path }) => isGenerated(path, step)));
  const unsure = new Set([...findings, ...causes.flatMap((edit) => edit.changes)].map(({ path }) => path));
  const isSure = ({ path }: { path: string }) => !unsure.has(path);
  const last = edits.findLast((edit) => listFiles(edit.changes).some(isSure));
  if (!last) return;
  const verdict = await accept(
    {
      by: last.by,
      // The guard has read them already.
      editor: 'fixer',
      grade: last.grade,
      changes: changes.filter(isSure),
      addressed: edits.flatMap(({ mended }) => mended),
      depth: 'everything',
    },
    repair,
  );
  if (verdict.type === 'kept')
    addStage({ ...verdict.edit, editor: last.editor }, undefined, verdict.after, repair);
}
