// Once the checks pass, an edit that has mended nothing is tried without. It has no place in a pull request.
import { isGreen, listErrorsOf, subtractErrors } from '#checks';
import { reverseChanges } from '#core';
import type { Proposer, Repair } from '../state/proposal';
import { isOnTrial, listEdits } from '../state/queries';

export function proposeTidying({ state, step, settings }: Repair): Proposer {
  // A fixer that the user names may have generated its edit from one that seems to mend nothing.
  let isTried = !!settings.fixers;
  return () => {
    const spare = listEdits(state).filter((edit) => isOnTrial(edit) && !edit.isByPerson);
    const changes = reverseChanges(step.tree.join(spare.flatMap((edit) => edit.changes)));
    if (isTried || changes.length === 0) return Promise.resolve(undefined);
    isTried = true;
    return Promise.resolve({
      by: 'leaving out the edits that mended nothing',
      editor: 'fixer',
      changes,
      isOld: true,
      addressed: [],
      depth: 'everything',
      isHarmful: ({ checked }) => !isGreen(checked),
      hear: (verdict) => {
        if (verdict.type !== 'harmful') return;
        const credited = listEdits(state).flatMap(({ mended }) => mended);
        spare.at(-1)?.mended.push(...subtractErrors(listErrorsOf(verdict.after.checked), credited));
      },
    });
  };
}
