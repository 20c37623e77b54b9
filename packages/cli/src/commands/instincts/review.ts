import { relative } from 'node:path';
import { approveInstinct, type Filter, findInstinct, rejectInstinct, renderInstinct } from '#learning';
import { oneLine } from '#terminal';
import type { Flags } from '../../console/flags';
import { here, printJson } from '../../console/output';
import { asData, print, selected, standingOf } from './view';

export function list({ json, ...filter }: Flags & Filter): void {
  const all = selected(filter);
  if (json) return printJson(all.map(asData));
  const entries = all.map(
    (one) =>
      `${one.id}\n  ${standingOf(one)}\n  ${oneLine(one.trigger)}\n  ${oneLine(one.action.replace(/\s+/g, ' '), 100)}`,
  );
  const none = Object.keys(filter).length > 0 ? 'No instinct matches.' : 'Nothing has been learned here yet.';
  print(entries.join('\n') || none);
}

export function show(id: string, { json }: Flags): void {
  const found = findInstinct(here(), id);
  if (json) printJson(asData(found));
  else print(renderInstinct(found), standingOf(found));
}

export function approve(id: string, { json }: Flags): void {
  const found = findInstinct(here(), id);
  const file = approveInstinct(here(), found);
  if (json) printJson(asData({ ...found, file, approved: true }));
  else print(renderInstinct(found), `Approved. Commit ${relative(process.cwd(), file)} to share it.`);
}

export function reject(id: string, { json }: Flags): void {
  const found = findInstinct(here(), id);
  const file = rejectInstinct(here(), found);
  if (json) printJson({ id: found.id, file });
  else print(`Rejected ${found.id}. It is kept as ${file}`);
}
