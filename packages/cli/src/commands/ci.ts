import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { exportText } from '#learning';
import { findRun, reportOnPipelines, reportOnRun, viewOf } from '#tasks';
import type { Flags } from '../flags';
import { here, printJson } from '../output';
import { selected } from './instincts/view';

export function addCi(program: Command): void {
  program
    .command('ci')
    .description('write a Markdown summary and annotations for GitHub Actions')
    .addArgument(
      new Argument('<subject>', "the pipelines' results, or the latest run").choices(['checks', 'run']),
    )
    .option('--target <name>', "the pipeline's target", 'pipeline')
    .option(
      '--instincts-to <folder>',
      'write the instincts that were learned here to this folder, for review',
    )
    .action(
      (subject: string, { json, target, instinctsTo }: Flags & { target: string; instinctsTo?: string }) => {
        const place = here();
        if (instinctsTo) {
          mkdirSync(instinctsTo, { recursive: true });
          for (const one of selected({}).filter(({ approved, scope }) => !approved && scope !== 'global'))
            writeFileSync(join(instinctsTo, `${one.id}.md`), exportText([one]));
        }
        const report =
          subject === 'run'
            ? reportOnRun(viewOf(findRun(place, undefined, 'telling')))
            : reportOnPipelines(place, target);
        const summary = process.env.GITHUB_STEP_SUMMARY;
        if (summary) appendFileSync(summary, report.markdown);
        if (json) printJson(report);
        else
          process.stdout.write(
            summary ? report.annotations.map((line) => `${line}\n`).join('') : report.markdown,
          );
      },
    );
}
