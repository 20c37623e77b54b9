import { abandonRun, resumeRun, rollbackRun } from '#batch';
import { isResumable } from '#core';
import { findRun, requestAgain } from '#work';
import { parseInputFlags } from '#workflow';
import { conduct } from '../console/conduct';
import type { Flags } from '../console/flags';
import { runFile } from './run';

interface ResumeFlags extends Flags {
  input?: string[];
  answer?: string;
  rollback: boolean;
}

export function resume(id: string | undefined, flags: ResumeFlags): Promise<void> {
  const how = readHow(flags, { approve: false });
  return conduct(flags, (host, place) => {
    const run = findRun(place, id, 'unfinished');
    const again = requestAgain(run, place, how.inputs);
    if (again) return runFile({ ...again, rollback: how.rollback }, host);
    if (!isResumable(run.state))
      process.stderr.write(`Run ${run.state.header.runId} has ended, so there is nothing to resume.\n`);
    return resumeRun(run, how, host);
  });
}

export function approve(id: string | undefined, flags: ResumeFlags): Promise<void> {
  const how = readHow(flags, { approve: true });
  return conduct(flags, (host, place) => resumeRun(findRun(place, id, 'waiting'), how, host));
}

export async function rollback(
  id: string | undefined,
  flags: Flags & { reject?: boolean; force?: boolean },
): Promise<void> {
  await conduct(flags, (host, place) => rollbackRun(findRun(place, id), flags, host), 'rolled-back');
  if (flags.reject && !flags.json && !process.exitCode)
    process.stdout.write('Rejected: no later run takes up or offers its edits.\n');
}

export function abandon(id: string | undefined, flags: Flags): Promise<void> {
  return conduct(flags, (host, place) => abandonRun(findRun(place, id, 'unfinished'), host), 'interrupted');
}

function readHow({ input = [], answer, rollback }: ResumeFlags, { approve }: { approve: boolean }) {
  return { approve, answer, inputs: parseInputFlags(input), rollback };
}
