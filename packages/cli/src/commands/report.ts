import { resolve } from 'node:path';
import { advise, renderAdvice, writeReport } from '#lab';
import { oneLine } from '#terminal';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export async function report({ json, output }: Flags & { output?: string }): Promise<void> {
  const file = await writeReport(here(), output && resolve(output));
  if (json) printJson({ file });
  else process.stdout.write(`Wrote ${oneLine(file)}\n`);
}

export function printAdvice({ json }: Flags): void {
  const advice = advise(here());
  if (json) printJson(advice);
  else process.stdout.write(renderAdvice(advice));
}
