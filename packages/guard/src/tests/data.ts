// Snapshots and fixtures: what tests expect, kept outside their code.
import type { Change } from '../change';
import { isFixture, isSnapshot, nameOf } from '../files';
import type { Suspicion } from '../finding';
import { Bag } from '../lines';

export function examineData(change: Change): Suspicion[] {
  const { path, before, after = '', diff } = change;
  const isRead = () =>
    diff.isRepair && !!diff.scene.testsOf?.(path).some(({ text }) => text.includes(nameOf(path)));
  const isOfTests = isSnapshot(path) || (!/(^|\/)package\.json$/.test(path) && (isFixture(path) || isRead()));
  if (before === undefined || !isOfTests) return [];

  // A Jest snapshot file may gain entries, and its heading may change.
  const entriesOf = (text: string) =>
    text
      .replaceAll('\r\n', '\n')
      .split(/^(?=exports\[`)/m)
      .map((entry) => entry.trim());
  const [old, now] = [entriesOf(before), new Bag(entriesOf(after))];
  const isKept =
    old.length > 1
      ? old.slice(1).every((entry) => now.take(entry))
      : before.replace(/\s/g, '') === after.replace(/\s/g, '');
  if (isKept) return [];
  return [
    {
      kind: 'snapshot',
      weight: 'doubtful',
      line: [...change.added.keys()][0],
      reason: 'holds what a test expects',
    },
  ];
}
