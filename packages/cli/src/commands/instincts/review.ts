import { relative } from 'node:path';
import type { Command } from 'commander';
import { approveInstinct, type Filter, findInstinct, rejectInstinct, renderInstinct } from '#learning';
import { oneLine } from '#tasks';
import type { Flags } from '../../flags';
import { here, printJson } from '../../output';
import { addFilters, asData, ID, print, selected, standingOf } from './view';

export function addReview(instincts: Command): void {
  const list = instincts
    .command('list', { isDefault: true })
    .description('list the instincts, the most trusted first');
  addFilters(list).action(({ json, ...filter }: Flags & Filter) => {
    const all = selected(filter);
    if (json) return printJson(all.map(asData));
    const entries = all.map(
      (one) =>
        `${one.id}\n  ${standingOf(one)}\n  ${oneLine(one.trigger)}\n  ${oneLine(one.action.replace(/\s+/g, ' '), 100)}`,
    );
    const none =
      Object.keys(filter).length > 0 ? 'No instinct matches.' : 'Nothing has been learned here yet.';
    print(entries.join('\n') || none);
  });

  instincts
    .command('show')
    .description('show one in full')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      if (json) printJson(asData(found));
      else print(renderInstinct(found), standingOf(found));
    });

  instincts
    .command('approve')
    .description('show one, and move it to .knack/instincts for the team; its commands may then be replayed')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      const file = approveInstinct(here(), found);
      if (json) printJson(asData({ ...found, file, approved: true }));
      else print(renderInstinct(found), `Approved. Commit ${relative(process.cwd(), file)} to share it.`);
    });

  instincts
    .command('reject')
    .description('set one aside in this workspace, and do not learn it again')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      const file = rejectInstinct(here(), found);
      if (json) printJson({ id: found.id, file });
      else print(`Rejected ${found.id}. It is kept as ${file}`);
    });
}
