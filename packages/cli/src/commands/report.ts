import { resolve } from 'node:path';
import type { Command } from 'commander';
import { oneLine } from '#tasks';
import type { Flags } from '../flags';
import { here, printJson } from '../output';

export function addReport(program: Command): void {
  program
    .command('report')
    .description('write runs, instincts, savings, benchmarks and the comparison as one HTML file')
    .option('-o, --output <file>', 'default: .knack/out/report/index.html')
    .action(async ({ json, output }: Flags & { output?: string }) => {
      const file = await (await import('#lab')).writeReport(here(), output && resolve(output));
      if (json) printJson({ file });
      else process.stdout.write(`Wrote ${oneLine(file)}\n`);
    });

  program
    .command('advise')
    .description('say what the history of runs suggests, with the evidence and the gain')
    .action(async ({ json }: Flags) => {
      const { advise, renderAdvice } = await import('#lab');
      const advice = advise(here());
      if (json) printJson(advice);
      else process.stdout.write(renderAdvice(advice));
    });
}
