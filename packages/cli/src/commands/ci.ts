import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderForGit, runsOf, type StoredRun, treeOf } from '#core';
import type { WorkspacePaths } from '#disk';
import { exportText } from '#learning';
import { editsOf, reportOnRun, viewOf } from '#report';
import { withoutCiCommands } from '#terminal';
import { findRun } from '#work';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';
import { selected } from './instincts/view';

interface CiFlags extends Flags {
  to?: string;
}

export async function reportToCi(_subject: 'run', { json, to }: CiFlags): Promise<void> {
  const place = here();
  const run = latestRun(place);
  const report = reportOnRun(run && viewOf(run), place);
  if (to) {
    mkdirSync(to, { recursive: true });
    writeInstincts(join(to, 'instincts'));
    writeFileSync(join(to, 'summary.md'), report.markdown);
    await writePatch(join(to, 'heal.patch'), run);
  }

  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) appendFileSync(summary, report.markdown);
  if (json) printJson(report);
  else
    process.stdout.write(
      summary ? report.annotations.map((line) => `${line}\n`).join('') : withoutCiCommands(report.markdown),
    );
}

function latestRun(place: WorkspacePaths): StoredRun | undefined {
  return runsOf(place.stateDir, place.root).next().done ? undefined : findRun(place, undefined, 'telling');
}

function writeInstincts(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const one of selected({}).filter(({ approved, scope }) => !approved && scope !== 'global'))
    writeFileSync(join(folder, `${one.id}.md`), exportText([one]));
}

/** Only a run that has succeeded has one: a partial or unchecked result is not to be published. */
async function writePatch(file: string, run: StoredRun | undefined): Promise<void> {
  rmSync(file, { force: true });
  if (run?.state.end?.status !== 'succeeded' || viewOf(run).standing === 'unchecked') return;
  for (const edits of editsOf(run, 'succeeded')) {
    const patch = await renderForGit(treeOf(run), edits);
    if (patch.length > 0) appendFileSync(file, patch);
  }
}
