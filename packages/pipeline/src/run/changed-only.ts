// Holds a formatter to the files that differ from the base, as `nx format:check` does.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import { changedFrom, ownerOf } from '#checks';
import { type GraphProject, lastProjectGraph, readIfThere, unlessMissing } from '#disk';
import { detectTools, type ToolUse } from '../plan/detect';
import type { StagePlan } from '../plan/plan';
import { Files, pathFrom } from '../tools/files';
import type { Batch, Pipeline } from './pipeline';

/** A command line has a limit. */
const FILES_PER_CALL = process.platform === 'win32' ? 50 : 500;

export function narrowToChanged(batch: Batch): { pipelines: Pipeline[]; notes: string[] } {
  const { place, pipelines, base = 'main' } = batch;
  const { workspace } = place;
  const isNarrow = ({ plans }: Pipeline) => plans.some((plan) => plan.by === 'tools' && plan.changedOnly);
  const first = pipelines.find(isNarrow);
  if (!first) return { pipelines, notes: [] };

  const { paths, isKnown } = changedFrom(workspace, base);
  const nxIgnore = ignore().add(readIfThere(join(workspace, '.nxignore')) ?? '');
  const files = nxIgnore
    .filter(paths)
    .filter((path) => unlessMissing(() => lstatSync(join(workspace, path)))?.isFile());
  const graph = lastProjectGraph(workspace);
  const owners = new Map(files.map((path) => [path, ownerOf(graph, path)]));
  const strays = files.filter((path) => !hasPipeline(owners.get(path)));

  const narrowed = pipelines.map((pipeline) => {
    const own = files.filter((path) => owners.get(path)?.name === pipeline.project.name);
    const ofStrays = pipeline === first ? limitTo(strays, findRootFormatters(workspace)) : [];
    const plans = pipeline.plans.map((plan): StagePlan => {
      if (plan.by !== 'tools' || !plan.changedOnly) return plan;
      const uses = [...limitTo(own, plan.uses), ...ofStrays];
      return uses.length > 0
        ? { ...plan, uses }
        : { stage: plan.stage, by: 'nothing', reason: `no file differs from ${base}` };
    });
    const fixes = pipeline.fixes.map((fix) =>
      fix.changedOnly ? { ...fix, uses: [...limitTo(own, fix.uses), ...ofStrays] } : fix,
    );
    return { ...pipeline, plans, fixes, strays: pipeline === first ? strays : [] };
  });
  const note = `The format of every file is checked, as git finds no common history with "${base}". Pass --base, or set NX_BASE.`;
  return { pipelines: narrowed, notes: isKnown ? [] : [note] };
}

function hasPipeline(project: GraphProject | undefined): boolean {
  return Object.values(project?.targets ?? {}).some(({ executor }) => executor === 'nx-knack:pipeline');
}

function findRootFormatters(workspace: string): ToolUse[] {
  const root = { name: '', folder: '', targets: {}, holdsOthers: true };
  const uses = detectTools(new Files(workspace), root, 'format', { changedOnly: true });
  return Array.isArray(uses) ? uses.map((use) => ({ ...use, folder: '' })) : [];
}

/** The calls that cover just some files, which are given from the workspace's root. */
export function limitTo(files: string[], uses: ToolUse[]): ToolUse[] {
  const limited: ToolUse[] = [];
  for (const use of uses) {
    for (let start = 0; start < files.length; start += FILES_PER_CALL) {
      const some = files.slice(start, start + FILES_PER_CALL).map((path) => pathFrom(use.cwd, path));
      limited.push({ ...use, ...use.forFiles?.(some) });
    }
  }
  return limited.filter(({ check }) => check.length > 0);
}
