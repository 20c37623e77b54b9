// An edit that only a person can accept stands while the other causes are mended. It never stays in the user's tree.
import { isGreen } from '#checks';
import { listFiles } from '#core';
import type { Finding } from '#guard';
import { accept } from '../accept/accept';
import type { Repair } from '../state/proposal';
import { getLatest, listDoubts, listEdits } from '../state/state';
import { addStage, goBack } from './stages';

/** A later edit may have taken a doubtful one back. */
export function dropSettledDoubts({ state, step }: Repair): void {
  if (listDoubts(state).length === 0) return;
  const edits = listEdits(state);
  const changed = new Set(step.tree.join(edits.flatMap(({ changes }) => changes)).map(({ path }) => path));
  for (const edit of edits) edit.doubts &&= edit.doubts.filter(({ path }: Finding) => changed.has(path));
}

/** For a repair whose edits stay. The doubtful files go into an offer, and the others stay if they help without them. */
export async function withholdDoubts(repair: Repair): Promise<void> {
  const { state, step } = repair;
  const first = listEdits(state).findIndex(({ doubts }) => doubts?.length);
  if (first < 0) return;
  const edits = listEdits(state).slice(first);
  const changes = step.tree.join(edits.flatMap((edit) => edit.changes));
  const findings = listDoubts(state);
  state.offers.push({ changes, findings, passes: isGreen(getLatest(state).checked) });
  await goBack(first, repair);

  const isSure = ({ path }: { path: string }) => !findings.some((finding) => finding.path === path);
  const last = edits.findLast((edit) => listFiles(edit.changes).some(isSure));
  if (!last) return;
  const verdict = await accept(
    {
      by: last.by,
      // The guard has read them already.
      editor: 'fixer',
      changes: changes.filter(isSure),
      addressed: edits.flatMap(({ mended }) => mended),
      depth: 'everything',
    },
    repair,
  );
  if (verdict.type === 'kept')
    addStage({ ...verdict.edit, editor: last.editor }, undefined, verdict.after, repair);
}
