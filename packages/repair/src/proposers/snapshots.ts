// The test tool's own update of the snapshots that fail. The guard doubts it, as it does any new expectation.
import type { Change } from '#core';
import { isSnapshot, splitSnapshots } from '#guard';
import { nameSome } from '#terminal';
import { listUpdates } from '../generated/snapshot-updates';
import type { Proposer, Repair } from '../state/proposal';
import { getLatest } from '../state/state';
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

    const { result, ...edits } = await collectEdits(step, async (where) => {
      const start = where.tree.takeSnapshot();
      for (const update of updates) await runAlone(update, where);
      keepOnlyUpdates(where.tree.changesOfRun(start, where.tree.takeSnapshot()), where);
    });
    if (edits.changes.length === 0) return undefined;
    return {
      ...edits,
      by: nameSome([...new Set(updates.map(({ name }) => `\`${name}\``))]),
      editor: 'fixer',
      isOfSnapshots: true,
      addressed: updates.flatMap(({ errors }) => errors),
    };
  };
}

/** The tool also writes reports, and drops the snapshots of tests that have gone. Neither was asked for. */
function keepOnlyUpdates(changes: readonly Change[], { tree }: RepairStep): void {
  const isUpdate = ({ path, before, after }: Change) =>
    after !== undefined && (before !== undefined || isSnapshot(`${path}/`) || isSnapshot(path));
  tree.revert(changes.filter((change) => !isUpdate(change)));
  const texts = changes.filter(isUpdate).flatMap(({ path, before, after }) => {
    const text =
      path.endsWith('.snap') && before
        ? restoreEntries(String(tree.text(before)), String(tree.text(after)))
        : undefined;
    return text === undefined ? [] : { path, before: after, text };
  });
  tree.land(tree.rewrite(texts));
}

function restoreEntries(before: string, after: string): string {
  const { heading, entries } = splitSnapshots(after.replaceAll('\r\n', '\n'));
  const ordered = [...entries];
  let previous = -1;
  for (const [title, entry] of splitSnapshots(before.replaceAll('\r\n', '\n')).entries) {
    if (entries.has(title)) previous = ordered.findIndex(([known]) => known === title);
    else ordered.splice(++previous, 0, [title, entry]);
  }
  const text =
    ordered.length === entries.size
      ? after
      : `${heading}${ordered.map(([, entry]) => entry.trimEnd()).join('\n\n')}\n`;
  return before.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}
