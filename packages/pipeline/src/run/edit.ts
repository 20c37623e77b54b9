import { type Host, maxBytesOf, mayBeOutOfSync, optionsForHost, syncTree } from '#checks';
import { configuration } from '#config';
import { type EngineContext, type EngineTask, type RunResult, startRun, toPatterns } from '#core';
import { isWithin, treePath } from '#disk';
import { nameSome } from '#terminal';
import { FIX_ORDER } from '../plan/plan';
import { type Attempt, type Attempts, hasFailed } from '../report/attempt';
import type { Batch, Pipeline } from './pipeline';
import { attemptTargets, targetsOf } from './targets';
import { callOf } from './tools';

/**
 * Applies the linters' and formatters' fixes, as one run that `knack rollback` can undo. A fixer fails
 * whenever something is left that it cannot fix, so the checks that follow have the last word.
 */
export async function applyFixes(batch: Batch, host: Host): Promise<RunResult | undefined> {
  const { place, pipelines } = batch;
  const { workspace } = place;
  const fixing = pipelines.filter(({ fixes }) => fixes.length > 0);
  const tasks: EngineTask[] = [];
  let needs: string[] = [];
  const addStep = (step: EngineTask[]) => {
    tasks.push(...step.map((task) => ({ ...task, needs })));
    if (step.length > 0) needs = step.map(({ id }) => id);
  };

  const own = fixing.flatMap(({ project: { name, targets } }) =>
    Object.keys(targets)
      .filter((target) => targets[target]?.executor === 'nx-knack:pipeline')
      .map((target) => ({ project: name, target })),
  );
  if (mayBeOutOfSync(own, workspace, process.env))
    addStep([{ id: 'sync', execute: (context) => syncIn(context, workspace) }]);

  for (const stage of FIX_ORDER) {
    const fixes = pipelines.flatMap((pipeline) =>
      pipeline.fixes.filter((fix) => fix.stage === stage).map((fix) => ({ pipeline, ...fix })),
    );
    const byTarget = fixes.flatMap(({ pipeline, target }) => (target ? { pipeline, target } : []));
    const execute: EngineTask['execute'] = async (context) => {
      const requests = byTarget.map(({ pipeline, target }) => ({
        project: pipeline.project.name,
        ...target,
      }));
      const attempts = await attemptTargets(requests, context, batch, { writing: true });
      for (const [index, attempt] of attempts.entries()) {
        const isUnchecked = byTarget[index]?.pipeline.plans.some(
          (plan) => plan.stage === stage && plan.by === 'nothing',
        );
        if (hasFailed(attempt) && isUnchecked)
          context.logger.warn(`${attempt.command} failed. See why: knack logs ${context.runId}`);
      }
    };
    addStep(byTarget.length > 0 ? [{ id: `fix ${stage}`, execute }] : []);
    addStep(
      fixes.flatMap(({ pipeline, uses }) =>
        [...new Set(uses.map(({ tool }) => tool))].map((tool) => ({
          id: `${pipeline.project.name}: fix ${stage} (${tool.name})`,
          async execute(context) {
            for (const use of uses.filter((one) => one.tool === tool)) {
              const call = callOf(use, use.fix ?? [], {
                workspace,
                folder: pipeline.project.folder,
                dotenv: pipeline.dotenv,
              });
              if ('problem' in call) return context.logger.warn(call.problem);
              await context.run(call.command, call.options);
            }
          },
        })),
      ),
    );
  }
  return tasks.length > 0
    ? runGuarded('pipeline:fix', tasks, { ...batch, pipelines: fixing }, host)
    : undefined;
}

async function syncIn(context: EngineContext, workspace: string): Promise<void> {
  if (!context.tree) throw new Error('Fixes are applied with snapshots.');
  await syncTree({ workspace, context, tree: context.tree, installs: false });
}

/**
 * Checks with format targets that do not show whether they write. What they change is put back, and counts
 * as unformatted, so each acts as its own check mode.
 */
export async function tryFormatTargets(batch: Batch, attempts: Map<Pipeline, Attempts>, host: Host) {
  const members = batch.pipelines.flatMap((pipeline) => {
    const plan = pipeline.plans.find(({ stage }) => stage === 'format');
    // After the fixes, such a target has nothing left to change.
    const isDoubtful = plan?.by === 'targets' && plan.mayWrite && pipeline.fixes.length === 0;
    return isDoubtful ? [{ pipeline, requests: targetsOf(plan, pipeline) }] : [];
  });
  if (members.length === 0) return undefined;

  let results: Attempt[] = [];
  const task: EngineTask = {
    id: 'format',
    async execute(context) {
      results = await attemptTargets(
        members.flatMap(({ requests }) => requests),
        context,
        batch,
        { writing: true },
      );
    },
  };
  const pipelines = members.map(({ pipeline }) => pipeline);
  const run = await runGuarded('pipeline:format', [task], { ...batch, pipelines }, host, { proposes: true });
  const folders = pipelines.map((pipeline) => treeFolderOf(batch, pipeline));
  const ownerOf = (path: string) =>
    folders.filter((folder) => isWithin(folder, path)).sort((a, b) => b.length - a.length)[0];
  // A snapshot cannot tell the target's edits from what someone typed meanwhile.
  const rescue = run.restores.at(-1)?.rescue;
  const undone = `That was undone. To keep it, run the configuration "fix"${rescue ? `, or: knack apply ${rescue}` : '.'}`;
  members.forEach(({ pipeline, requests }, index) => {
    const made = results.splice(0, requests.length);
    const [attempt] = made;
    const changed = run.changes.map(({ path }) => path).filter((path) => ownerOf(path) === folders[index]);
    if (attempt && changed.length > 0) attempt.problem = `It reformatted ${nameSome(changed)}. ${undone}`;
    if (attempt) attempts.set(pipeline, { format: made });
  });
  return run;
}

function runGuarded(name: string, tasks: EngineTask[], batch: Batch, host: Host, { proposes = false } = {}) {
  const { place, pipelines, parallel } = batch;
  const config = configuration().readConfig(place.workspace);
  const writes = pipelines.flatMap((pipeline) => [
    ...toPatterns(treeFolderOf(batch, pipeline), ['.']),
    ...(pipeline.strays ?? []).map((path) => ({ base: treePathOf(batch, path) })),
  ]);
  const guard = { writes, ignoredGlobs: [], maxBytes: maxBytesOf(config), proposes };
  const options = {
    ...optionsForHost(place, config, host),
    cwd: place.workspace,
    concurrency: parallel,
    guard,
  };
  return startRun({ name, tasks }, options);
}

function treeFolderOf(batch: Batch, { project }: Pipeline): string {
  return treePathOf(batch, project.folder);
}

function treePathOf({ place }: Batch, path: string): string {
  return [treePath(place.root, place.workspace), path].filter(Boolean).join('/');
}
