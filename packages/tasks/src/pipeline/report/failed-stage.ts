import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '#core';
import type { PipelineResult } from './result';

/** If some output is a failed pipeline's table, what its first failed stage ran and printed. That tells the cause. */
export function failedStageBehind(
  output: string,
  workspace: string,
): { command: string; output: string } | undefined {
  const read = (file: string) => unlessMissing(() => readFileSync(join(workspace, file), 'utf8'));
  const folder = /^Results: (\.knack\/out\/.*)\/\{results\.json,junit\.xml\}$/m.exec(output)?.[1];
  const { stages = [] } = JSON.parse(
    (folder && read(`${folder}/results.json`)) ?? '{}',
  ) as Partial<PipelineResult>;
  const { command, log, diagnosis } = stages.find(({ status }) => status === 'failed') ?? {};
  const printed = diagnosis && log && read(log);
  return command && printed ? { command, output: printed.replace(/^\$ .*\n/, '') } : undefined;
}
