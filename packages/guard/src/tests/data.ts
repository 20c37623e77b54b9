// Snapshots and fixtures: what tests expect, kept outside their code.
import { parse, type ParseError } from 'jsonc-parser';
import type { Change } from '../edit/change';
import { isFixture, isSnapshot, nameOf } from '../edit/files';
import type { Suspicion } from '../finding';
import { Bag } from '../edit/lines';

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
  const withoutSigns = (text: string) => text.replace(/[\s,]/g, '');
  if (isKept || (path.endsWith('.json') && withoutSigns(before) === withoutSigns(after) && !isJson(before)))
    return [];
  return [
    {
      kind: 'snapshot',
      weight: 'doubtful',
      line: [...change.added.keys()][0],
      reason: 'holds what a test expects',
    },
  ];
}

function isJson(text: string): boolean {
  const errors: ParseError[] = [];
  parse(text, errors);
  return errors.length === 0;
}
