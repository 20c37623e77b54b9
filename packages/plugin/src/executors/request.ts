import { join } from 'node:path';
import type { ExecutorContext, ProjectGraph, Task } from '@nx/devkit';
import { InputError } from '#config';
import type { Values } from '#core';
import { listFolder, reachableFrom, type WorkspacePaths } from '#disk';
import type { ProjectRun } from '#work';
import { type Definition, jobFor, loadWorkflow, parseInputFlags, whyUncached } from '#workflow';
import { fileNamesOf } from '../inference/names';
import { BASE } from '../inference/variables';
import { needsOf } from './task-graph';

export interface ExecutorOptions {
  workflow?: string;
  input?: string | string[];
  agent?: string;
  budget?: string;
  instincts?: boolean;
  dryRun?: boolean;
  cachedOnly?: boolean;
  rollback?: boolean;
  patchTarget?: string;
  problem?: string;
}

/** One of the tasks that Nx has handed us. */
export interface Request {
  task: Task;
  options: ExecutorOptions;
}

export interface Translated {
  request: Request;
  projectRun: ProjectRun;
  inputs: Values;
  definition: Definition;
}

/** Puts an Nx task in our terms. Throws an `InputError` if it cannot run as it is configured. */
export async function translate(
  request: Request,
  proposeOnly: boolean,
  place: WorkspacePaths,
  context: ExecutorContext,
): Promise<Translated> {
  const { task, options } = request;
  const { project, target, configuration } = task.target;
  if (options.problem) throw new InputError(options.problem);
  const rootOf = (name: string) => context.projectGraph.nodes[name]?.data.root.replace(/^\.$/, '') ?? '';
  const folder = join(place.workspace, rootOf(project));
  const own = fileNamesOf().find((name) => listFolder(folder).includes(name)) ?? 'agent-workflow.yaml';
  const file = options.workflow ? join(place.workspace, options.workflow) : join(folder, own);
  const definition = await loadWorkflow(file, place);
  const readOnly = definition.settings.edits === false;
  const uncached = whyUncached(definition);

  if (task.cache && (uncached || !(readOnly || proposeOnly))) {
    throw new InputError(
      `${task.id} has "cache: true", but ${uncached ? `a cache hit could not replay its workflow: ${uncached}` : 'its workflow edits files, and a cache hit would leave them unedited'}. ` +
        `Remove "cache" from this target, in project.json or the targetDefaults of nx.json, and run: nx run ${task.id}` +
        (uncached ? '' : '\nThe inferred target caches the edits as a patch.'),
    );
  }
  const given = [...unparsedFlags(task), ...(configuration ? [`--configuration=${configuration}`] : [])];
  const runByNx = proposeOnly || (readOnly && task.cache);
  const projectRun: ProjectRun = {
    id: `${project}:${target}`,
    job: jobFor(place, file, folder, {
      project,
      targets: Object.keys(context.projectGraph.nodes[project]?.data.targets ?? {}),
      task: { target, configuration },
      base: process.env[BASE] || undefined,
      agent: options.agent,
      instincts: options.instincts === false ? false : undefined,
    }),
    needs: [],
    roots: [project, ...dependenciesOf(project, context.projectGraph)].map(rootOf),
    cache: runByNx
      ? { target, flags: given }
      : options.patchTarget
        ? { target: options.patchTarget }
        : undefined,
  };
  return {
    request,
    projectRun,
    definition,
    inputs: parseInputFlags([options.input ?? []].flat().map(String)),
  };
}

/** Orders the members as their projects and Nx's `dependsOn` are, and gives each only the inputs that it declares. */
export function relate(all: Translated[], { projectGraph, taskGraph }: ExecutorContext): void {
  const declared = (one: Translated) => Object.keys(one.definition.settings.inputs ?? {});
  const known = new Set(all.flatMap(declared));
  const reach = new Map(
    all.map(({ request }) => [request.task.id, dependenciesOf(request.task.target.project, projectGraph)]),
  );
  const builtOn = (a: Task, b: Task) => reach.get(a.id)?.has(b.target.project) ?? false;
  const waitsFor = (a: Task, b: Task) => needsOf(taskGraph, a.id).includes(b.id);

  for (const one of all) {
    const { task } = one.request;
    // Projects in a cycle have no order.
    const earlier = all.filter(
      ({ request: { task: other } }) =>
        waitsFor(task, other) || (builtOn(task, other) && !builtOn(other, task) && !waitsFor(other, task)),
    );
    one.projectRun.needs = earlier.map(({ projectRun }) => projectRun.id);
    one.projectRun.ordered = earlier.some(({ request }) => waitsFor(task, request.task)) || undefined;
    // An input that no workflow declares stays, to be reported.
    one.inputs = Object.fromEntries(
      Object.entries(one.inputs).filter(([name]) => declared(one).includes(name) || !known.has(name)),
    );
  }
}

export function dependenciesOf(project: string, { nodes, dependencies }: ProjectGraph): Set<string> {
  const needsOf = (name: string) => (dependencies[name] ?? []).map(({ target }) => target);
  return reachableFrom(project, (name) => needsOf(name).filter((need) => nodes[need]));
}

function unparsedFlags({ overrides }: Task): string[] {
  const { __overrides_unparsed__: flags = [] } = overrides as { __overrides_unparsed__?: string[] };
  return flags.filter((flag) => !/^--(dry-?run|cached-?only)(=true)?$/i.test(flag));
}
