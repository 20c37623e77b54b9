// A pipeline prints a table. The cause of its failure is in the results that it writes.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Diagnosis, digest, type NxTask } from '#diagnose';
import { lastProjectGraph, outputFolder, readIfThere } from '#disk';
import { sitesOf } from '../errors/sites';
import { findProject } from '../nx/graph';
import type { NxSite } from '../nx/start';
import type { CheckResult } from './result';
import { withGap } from './judge';

/** As much of a pipeline's `results.json` as is read here. */
interface Stage {
  status: string;
  command?: string;
  log?: string;
  diagnosis?: Diagnosis;
}

/** If one of the tasks behind a failure is a pipeline, gives the failure with what its first failed stage found. */
export function explainByStage(
  failure: CheckResult,
  tasks: readonly NxTask[],
  site: NxSite,
  startedAt: number,
): CheckResult {
  const stages = tasks.flatMap((task) => readStages(task, site, startedAt));
  const [stage, otherStage] = stages.filter(({ status }) => status === 'failed' || status === 'not-run');
  if (!stage?.diagnosis || !stage.log) return failure;

  const isAll = failure.task !== undefined && otherStage === undefined;
  const diagnosis = isAll
    ? stage.diagnosis
    : withGap(stage.diagnosis, 'only the first stage that failed was read');
  const { command = '' } = stage;
  const output = readIfThere(join(site.workspace, stage.log)) ?? '';
  return {
    ...failure,
    diagnosis,
    output,
    // The stage's own digest names its log, which is in an ignored folder that an agent may not read.
    digest: `$ ${command}\n${digest({ command, exitCode: 1, output }, { diagnosis })}`,
    errors: sitesOf({ ...failure, diagnosis }, site.workspace),
  };
}

function readStages(task: NxTask, { workspace, context }: NxSite, startedAt: number): Stage[] {
  const project = findProject(lastProjectGraph(workspace, context.env), task.project);
  if (project?.targets[task.target]?.executor !== 'nx-knack:pipeline') return [];
  const file = join(workspace, outputFolder(project.folder, task.target), 'results.json');
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  // A pipeline that was refused writes no results, and those on disk are of an earlier run.
  if (writtenAt === undefined || writtenAt < startedAt) return [];
  const text = readIfThere(file)?.trimEnd();
  // One that was killed may have left them cut short.
  return text?.endsWith('\n}') ? (JSON.parse(text) as { stages: Stage[] }).stages : [];
}
