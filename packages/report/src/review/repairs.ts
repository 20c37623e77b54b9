// What the repairs of a project's run have left for a reader.
import { join } from 'node:path';
import { readRun } from '#core';
import { readIfThere, taskArtifactFolder } from '#disk';
import { type EditCounts, type Maker, REPAIR_RECORD, type RepairRecord, type ReportedCause } from '#repair';
import type { ProjectView, TaskView } from '../view/view';

const OLD_RECORD = 'by-rule.json';
export const OLD_RULES = 'rules';

/** Version 0.2.0 recorded only rules, with all their lines together. */
interface OldRecord {
  rules: NonNullable<Maker['rule']>[];
  lines: Record<string, string[]>;
}

/** The outputs of a `fix` task. An older release has fewer, and a task that waits has none. */
interface RepairOutputs {
  causes?: ReportedCause[];
  edits?: EditCounts;
  left?: RepairRecord['left'];
  log?: string[];
  checked?: string;
  idle?: true;
}

export function listRepairs({
  steps,
}: Pick<ProjectView, 'steps'>): (Omit<TaskView, 'outputs'> & { outputs: RepairOutputs })[] {
  return steps.filter(({ type }) => type === 'fix');
}

/** Edits that were applied have their records with the run that made them. */
export function readRecords({ runIds, sourceRunId }: ProjectView, stateDir: string): RepairRecord[] {
  return [...new Set([...(sourceRunId ? [sourceRunId] : []), ...runIds])].flatMap((runId) => {
    const run = readRun(stateDir, runId);
    return run?.state.outline.flatMap(({ id }) => readRecord(taskArtifactFolder(run.folder, id)) ?? []) ?? [];
  });
}

function readRecord(folder: string): RepairRecord | undefined {
  const record = readIfThere(join(folder, REPAIR_RECORD));
  if (record !== undefined) return JSON.parse(record) as RepairRecord;
  const text = readIfThere(join(folder, OLD_RECORD));
  if (text === undefined) return undefined;
  const { rules, lines } = JSON.parse(text) as OldRecord;
  const signed = Object.entries(lines).map(([path, changed]) => ({
    path,
    signed: changed.flatMap((line) => [`-${line}`, `+${line}`]),
  }));
  const [only, second] = rules;
  const makers = second
    ? [...rules.map((rule) => ({ by: OLD_RULES, rule, lines: [] })), { by: OLD_RULES, lines: signed }]
    : [{ by: OLD_RULES, rule: only, lines: signed }];
  return { version: 1, makers };
}
