import { relative } from 'node:path';
import type { Command } from 'commander';
import { scrubberFor } from '#core';
import { plainText } from '#diagnose';
import {
  approveInstinct,
  findInstinct,
  type Known,
  listInstincts,
  rejectInstinct,
  renderInstinct,
} from '#learning';
import { oneLine } from '#tasks';
import { type Flags, here, printJson } from '../output';

const ID = ['<id>', 'an id, or its start or end'] as const;

export function addInstincts(program: Command): void {
  const instincts = program.command('instincts').description('see, share and reject what has been learned');
  instincts
    .command('list', { isDefault: true })
    .description('list the instincts, the most trusted first')
    .action(({ json }: Flags) => {
      const { instincts: all, faults } = listInstincts(here());
      for (const fault of faults) process.stderr.write(`Passed over: ${oneLine(fault)}\n`);
      if (json) return printJson(all.map(asData));
      print(
        all.map((one) => `${one.id}\n  ${standingOf(one)}\n  ${oneLine(one.trigger)}`).join('\n') ||
          'Nothing has been learned here yet.',
      );
    });

  instincts
    .command('show')
    .description('show one in full')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      if (json) printJson(asData(found));
      else print(`${renderInstinct(found)}\n${standingOf(found)}`);
    });

  instincts
    .command('approve')
    .description('show one, and move it to .knack/instincts for the team; its commands may then be replayed')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      const file = approveInstinct(here(), found);
      if (json) printJson(asData({ ...found, file, approved: true }));
      else print(`${renderInstinct(found)}\nApproved. Commit ${relative(process.cwd(), file)} to share it.`);
    });

  instincts
    .command('reject')
    .description('set one aside, and do not learn it again')
    .argument(...ID)
    .action((id: string, { json }: Flags) => {
      const found = findInstinct(here(), id);
      const file = rejectInstinct(here(), found);
      if (json) printJson({ id: found.id, file });
      else print(`Rejected ${found.id}. It is kept as ${file}`);
    });
}

function asData({ fields, ...known }: Known) {
  return scrubberFor(process.env, {}).value({
    ...fields,
    sightings: Number(fields.sightings ?? known.evidence.length),
    ...known,
  });
}

function standingOf({ approved, status, confidence, shown, helped, harmed }: Known): string {
  const where = `${approved ? 'team' : 'local'}${status === 'active' ? '' : `, ${status}`}`;
  return `${Math.round(confidence * 100)}%, ${where}; shown ${shown}, helped ${helped}, harmed ${harmed}`;
}

/** What a person approves must be what is replayed, so a control character is shown and not dropped. */
function print(text: string): void {
  process.stdout.write(
    `${plainText(scrubberFor(process.env, {}).text(text).replaceAll('\x1b', '^[').replaceAll('\r', '^M'))}\n`,
  );
}
