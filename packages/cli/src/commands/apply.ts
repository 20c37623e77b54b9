import { applyGiven, extractGiven } from '#batch';
import { count, oneLine } from '#terminal';
import { parseInputFlags } from '#workflow';
import { conduct } from '../console/conduct';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export async function apply(
  given: string | undefined,
  flags: Flags & { verify: boolean; input?: string[]; into?: string },
): Promise<void> {
  const { verify, into, input = [] } = flags;
  const request = { place: here(), cwd: process.cwd(), given, verify, inputs: parseInputFlags(input) };
  if (into === undefined) return conduct(flags, (host) => applyGiven(request, host));
  const files = extractGiven(request, into);
  if (flags.json) printJson({ into, files });
  else process.stdout.write(`Wrote ${count(files.length, 'file')} to ${oneLine(into)}\n`);
}
