import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Judgement, NxSite } from '#checks';
import type { NxTask } from '#diagnose';
import { lastProjectGraph, outputFolder, unlessMissing } from '#disk';
import type { PipelineResult } from './result';

/** If a failed task is a pipeline, what its first failed stage found. That tells the cause, and its table does not. */
export function failedStageOf(
  { project: name, target }: NxTask,
  { workspace, context }: NxSite,
  output: string,
): Pick<Judgement, 'diagnosis' | 'output' | 'digest'> | undefined {
  const project = lastProjectGraph(workspace, context.env).find((one) => one.name === name);
  if (project?.targets[target]?.executor !== 'nx-knack:pipeline') return undefined;
  const folder = outputFolder(project.folder, target);
  // A pipeline that was refused names no results, and those on disk are of an earlier run.
  if (!output.includes(folder)) return undefined;

  const read = (file: string) => unlessMissing(() => readFileSync(join(workspace, file), 'utf8'));
  const { stages = [] } = JSON.parse(read(`${folder}/results.json`) ?? '{}') as Partial<PipelineResult>;
  const { command, log, diagnosis, digest } = stages.find(({ status }) => status === 'failed') ?? {};
  if (!diagnosis || !log) return undefined;
  // The log is in an ignored folder, which an agent may not read.
  const told = digest?.replaceAll(`\n\nFull log: ${log}`, '');
  return { diagnosis, output: read(log) ?? '', digest: `$ ${command}\n${told}` };
}
