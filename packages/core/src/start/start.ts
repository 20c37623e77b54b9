import type { RunResult } from '../journal/result';
import { checkWorkflow } from '../run/check-workflow';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { startInMemory } from './in-memory';
import { loadDiskRuntime } from './load-disk-runtime';

export async function startRun(workflow: EngineWorkflow, options: EngineOptions): Promise<RunResult> {
  checkWorkflow(workflow, options);
  const { stateDir } = options;
  if (stateDir === undefined) return startInMemory(workflow, options);
  return loadDiskRuntime().startOnDisk(workflow, { ...options, stateDir });
}
