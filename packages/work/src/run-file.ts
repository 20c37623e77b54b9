import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { chooseAgents } from '#agents';
import { type Host, ownerOf, startNx } from '#checks';
import { type Budget, InputError } from '#config';
import {
  findInterrupted,
  rollbackStored,
  type RunResult,
  runWorkflow,
  type TaskContext,
  type Values,
} from '#core';
import { lastProjectGraph, locate } from '#disk';
import {
  checksWorkspace,
  compileWorkflow,
  jobFor,
  type PreparedJob,
  prepareJob,
  refuseUnknownTargets,
  targetsNamedBy,
  whyNothingAffected,
} from '#workflow';
import { runWork } from './run-work';
import type { PreparedProject } from './prepared-project';
import { engineOptions, originOf } from './stored/origin';

export interface FileRequest {
  cwd: string;
  file: string;
  inputs: Values;
  /** The ref that the branch is compared with. */
  base?: string;
  agent?: string;
  budget?: Budget;
  instincts?: false;
  rollback?: boolean;
  isDryRun?: boolean;
}

/** Checks a workflow file for a run in the current folder. Throws an `InputError` if it cannot run. */
export async function prepareFile({
  cwd,
  file,
  inputs,
  base,
  agent,
  instincts,
  isDryRun,
}: FileRequest): Promise<PreparedProject> {
  const place = locate(cwd);
  const given = resolve(cwd, file);
  const real = existsSync(given) ? join(realpathSync.native(dirname(given)), basename(given)) : given;
  const job = jobFor(place, real, realpathSync.native(cwd), { base, agent, instincts });
  const prepared = await prepareJob(place, job, inputs);
  if (agent !== undefined && Object.keys(prepared.config.agents).length > 0)
    chooseAgents([], { ...prepared, agent });
  compileWorkflow(prepared, { isolated: false });
  await noteTargets(prepared, { isDryRun });
  return { projectRun: { id: prepared.definition.name, job, needs: [], roots: [job.folder] }, prepared };
}

/** Notes which targets the folder's project has, as Nx does for an executor. Throws for one that no project has. */
async function noteTargets(prepared: PreparedJob, { isDryRun = false }): Promise<void> {
  const { job, place } = prepared;
  const { workspace } = place;
  const named = targetsNamedBy(prepared);
  // A lone repair starts with its checks, which refuse an unknown target themselves.
  const needsGraph = isDryRun || prepared.definition.tasks.some(({ kind }) => kind.key !== 'fix');
  const isDoubtful =
    checksWorkspace(prepared.definition) &&
    ((needsGraph && lastProjectGraph(workspace).length === 0) || whyNothingAffected(prepared) !== undefined);
  if ((named.length === 0 && !isDoubtful) || !existsSync(join(workspace, 'nx.json'))) return;

  const ownTargets = () => Object.keys(ownerOf(lastProjectGraph(workspace), job.folder)?.targets ?? {});
  // The stored graph may be old, or not there.
  if (isDoubtful || !named.every(({ name }) => ownTargets().includes(name))) {
    const execute = async (context: TaskContext) =>
      void (await startNx(['show', 'projects'], { workspace, context }));
    await runWorkflow({ name: 'graph', tasks: [{ id: 'graph', execute }] }, { cwd: workspace });
  }
  job.targets = ownTargets();
  refuseUnknownTargets(prepared);
  const fault = whyNothingAffected(prepared);
  if (fault) throw new InputError(fault);
}

/** Runs a file's job in the user's tree, with no Nx and no cache. It is for a job that need not propose its edits. */
export async function runInPlace(
  { prepared }: PreparedProject,
  { rollback, budget }: FileRequest,
  host: Host,
): Promise<RunResult> {
  const warnings = await clearKilledRepair(prepared, host);
  return runWork(prepared, { isolated: false, proposes: false, rollback, budget, warnings }, host);
}

/**
 * A killed run of the same repair leaves nothing to choose: its edits are known, and the new run takes them up.
 * Gives the warnings of its rollback.
 */
async function clearKilledRepair(
  { place, config, definition, job }: PreparedJob,
  host: Host,
): Promise<string[]> {
  const killed = findInterrupted(place.stateDir, place.root);
  if (!killed) return [];
  const { header, outline, executions, knowsItsEdits } = killed.state;
  const origin = originOf(killed);
  const isSame =
    origin?.step === 'work' && origin.job.folder === job.folder && header.name === definition.name;
  const hasOnlyRepaired = outline.every(
    ({ id, type, role }) => role || type === 'fix' || !executions.has(id),
  );
  if (!isSame || !hasOnlyRepaired || !knowsItsEdits) return [];
  const { warnings } = await rollbackStored(killed, engineOptions(place, config, host));
  return warnings.filter((warning) => !killed.state.warnings.includes(warning));
}
