import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRun, reportOnPipelines, reportOnRun, viewOf } from '#batch';
import { exportText } from '#learning';
import type { Flags } from '../flags';
import { here, printJson } from '../output';
import { selected } from './instincts/view';

export function reportToCi(
  subject: string,
  { json, target, instinctsTo }: Flags & { target: string; instinctsTo?: string },
): void {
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
    process.stdout.write(summary ? report.annotations.map((line) => `${line}\n`).join('') : report.markdown);
}
