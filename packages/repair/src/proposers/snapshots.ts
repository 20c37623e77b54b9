// The test tool's own update of the snapshots that fail. The guard doubts it, as it does any new expectation.
import type { Change } from '#core';
import { lineEndingOf, withLineEnding } from '#disk';
import { isSnapshot } from '#guard';
import { nameSome } from '#terminal';
import { listUpdates } from '../generated/snapshot-updates';
import type { Proposer, Repair } from '../state/proposal';
import { getLatest } from '../state/queries';
import type { RepairStep } from '../state/step';
import { collectEdits } from './collect-edits';
import { runAlone } from './fixers';

export function proposeSnapshots(repair: Repair): Proposer {
  const { state, step } = repair;
  const tried = new Set<string>();
  return async () => {
    const { mark } = getLatest(state).checked;
    const updates = tried.has(mark.content) ? [] : listUpdates(repair);
    if (updates.length === 0) return undefined;
    tried.add(mark.content);

    const { result: tools, ...edits } = await collectEdits(step, async (where) => {
      const start = where.tree.takeSnapshot();
      const writers = new Set<string>();
      for (const update of updates)
        if ((await runAlone(update, where)).length > 0) writers.add(`\`${update.name}\``);
      keepOnlyUpdates(where.tree.changesOfRun(start, where.tree.takeSnapshot()), where);
      return [...writers];
    });
    if (edits.changes.length === 0) return undefined;
    return {
      ...edits,
      by: nameSome(tools),
      editor: 'fixer',
      isOfSnapshots: true,
      addressed: updates.flatMap(({ errors }) => errors),
    };
  };
}

/** The tool may also write reports, and ends every line with LF. Neither was asked for. */
function keepOnlyUpdates(changes: readonly Change[], { tree }: RepairStep): void {
  const isUpdate = ({ path, before, after }: Change) =>
    (before && after) || isSnapshot(`${path}/`) || isSnapshot(path);
  tree.revert(changes.filter((change) => !isUpdate(change)));
  const withCrlf = changes.filter(
    ({ before, after }) => after && lineEndingOf(tree.text(before) ?? '') === '\r\n',
  );
  const texts = withCrlf.map(({ path, after }) => ({
    path,
    before: after,
    text: withLineEnding(String(tree.text(after)), '\r\n'),
  }));
  tree.land(tree.rewrite(texts));
}
