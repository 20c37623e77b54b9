import { InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { findLearningPaths, learnFromTranscripts, listFixes, listInstincts } from '#learning';
import { count, oneLine } from '#terminal';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export async function learn({ json }: Flags): Promise<void> {
  const paths = findLearningPaths(here());
  if (!paths) throw new InputError(`Learning is turned off in ${CONFIG_FILE}.`);
  const totals = () => ({
    fixes: listFixes(paths).length,
    instincts: listInstincts(paths).instincts.length,
  });
  const before = totals();
  const read = await learnFromTranscripts(paths, (done, total, { source }) => {
    if (done % Math.ceil(total / 20) === 0)
      process.stderr.write(`Reading transcript ${done + 1} of ${total} (${source})\n`);
  });
  const after = totals();
  const [fixes, instincts] = [after.fixes - before.fixes, after.instincts - before.instincts];
  if (json) return printJson({ ...read, fixes, instincts });
  const found = `${count(read.events, 'event')}, ${fixes} ${fixes === 1 ? 'fix' : 'fixes'} and ${count(instincts, 'instinct')}`;
  process.stdout.write(`Read ${count(read.transcripts, 'transcript')} of this workspace. New: ${found}.\n`);
}

export function printFixes({ json }: Flags): void {
  const fixes = listFixes(here());
  if (json) return printJson(fixes);
  const lines = fixes.map(({ at, command, instincts, why }) =>
    oneLine(
      `${at.slice(0, 16).replace('T', ' ')}  ${oneLine(command, 60)}  ${instincts.join(', ') || `no lesson: ${why}`}`,
    ),
  );
  process.stdout.write(`${lines.join('\n') || 'No failure has been fixed here yet.'}\n`);
}
