// Once the checks pass, an edit that has mended nothing is tried without. It has no place in a pull request.
import { isGreen } from '#checks';
import { reverseChanges } from '#core';
import type { Proposer, Repair } from '../state/proposal';
import { type KeptEdit, listEdits } from '../state/state';

export function proposeTidying({ state, step, settings }: Repair): Proposer {
  // A fixer that the user names may have generated its edit from one that seems to mend nothing.
  let isTried = !!settings.fixers;
  return () => {
    const edits = listEdits(state);
    const isOnTrial = ({ mended }: KeptEdit) => mended.length === 0;
    const needed = new Set(
      edits.filter((edit) => !isOnTrial(edit)).flatMap(({ changes }) => changes.map(({ path }) => path)),
    );
    const spare = edits
      .filter((edit) => isOnTrial(edit) && !edit.isByPerson)
      .flatMap(({ changes }) => changes);
    const changes = reverseChanges(step.tree.join(spare.filter(({ path }) => !needed.has(path))));
    if (isTried || changes.length === 0) return Promise.resolve(undefined);
    isTried = true;
    return Promise.resolve({
      by: 'leaving out the edits that mended nothing',
      editor: 'fixer',
      changes,
      addressed: [],
      depth: 'everything',
      isHarmful: ({ checked }) => !isGreen(checked),
    });
  };
}
