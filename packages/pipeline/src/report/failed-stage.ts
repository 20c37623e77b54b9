import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Judgement, NxSite } from '#checks';
import { digest, type NxTask } from '#diagnose';
import { lastProjectGraph, outputFolder, readIfThere } from '#disk';
import { readResult } from './result';

/** If a failed task is a pipeline, what its first failed stage found. That tells the cause, and its table does not. */
export function failedStageOf(
  { project: name, target }: NxTask,
  { workspace, context }: NxSite,
  startedAt: number,
): Pick<Judgement, 'diagnosis' | 'output' | 'digest'> | undefined {
  const project = lastProjectGraph(workspace, context.env).find((one) => one.name === name);
  if (project?.targets[target]?.executor !== 'nx-knack:pipeline') return undefined;
  const file = join(workspace, outputFolder(project.folder, target), 'results.json');
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  // A pipeline that was refused writes no results, and those on disk are of an earlier run.
  if (writtenAt === undefined || writtenAt < startedAt) return undefined;

  const stage = readResult(file)?.stages.find(({ status }) => status === 'failed');
  if (!stage?.diagnosis || !stage.log) return undefined;
  const { command = '', diagnosis } = stage;
  const output = readIfThere(join(workspace, stage.log)) ?? '';
  // The stage's own digest names its log, which is in an ignored folder that an agent may not read.
  return { diagnosis, output, digest: `$ ${command}\n${digest({ command, exitCode: 1, output })}` };
}
