import type { PipelineResult } from '../../../packages/pipeline/src/report/result';
import type { Workspace } from './workspace';

export function resultsOf(workspace: Workspace, folder: string): PipelineResult {
  return JSON.parse(workspace.read(`.knack/out/${folder}/pipeline/results.json`));
}

export function statusesOf(workspace: Workspace, folder: string): string[] {
  return resultsOf(workspace, folder).stages.map(({ status }) => status);
}

/** Whether Nx replayed a pipeline. Fails the test unless it passed. */
export function isHit({ status, text }: { status: number | null; text: string }): boolean {
  if (status !== 0) throw new Error(`The pipeline failed:\n${text}`);
  return /:pipeline .*\[(local cache|existing outputs)/.test(text);
}
