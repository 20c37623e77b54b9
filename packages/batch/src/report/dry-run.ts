import type { Budget } from '#config';
import { runWorkflow, scrubberFor } from '#core';
import { oneLine, renderColumns } from '#terminal';
import { agentsOf, compileWorkflow, whyUncached } from '#workflow';
import { readCachedPatch } from '../cache/patch';
import { hasOutput, PROBE_ENV, runCachedTargets } from '../cache/targets';
import { findUpToDate } from '../cache/up-to-date';
import type { PreparedProject } from '../propose/produce';
import { describeMostCost, type MostCost, mostCostOf, mostCostOfAll } from './most-cost';

const LABELS: Record<string, string> = { check: 'verify', baseline: 'before' };

export interface Plan {
  id: string;
  file: string;
  cache: string;
  agents: string[];
  /** Absent if no agent would be called. */
  atMost?: MostCost;
  tasks: { id: string; kind?: string; description?: string; role?: string }[];
}

/** What an invocation would do. It asks Nx's cache, and runs no task. */
export async function planProjects(
  projects: PreparedProject[],
  { skipCache = false, budget }: { skipCache?: boolean; budget?: Budget } = {},
): Promise<Plan[]> {
  const cached = projects.filter(
    ({ projectRun, prepared }) =>
      projectRun.cache && !skipCache && !whyUncached(prepared.definition, agentsOf(prepared)),
  );
  const current = new Set(cached.filter(isUpToDate));
  const asked = cached.filter((project) => !current.has(project));
  await runWorkflow({
    name: 'probe',
    tasks: [
      {
        id: 'probe',
        execute: async (context) => void (await runCachedTargets(asked, context, { env: PROBE_ENV })),
      },
    ],
  });

  const cacheOf = (project: PreparedProject): string => {
    const { projectRun, prepared } = project;
    if (current.has(project)) return 'up to date, nothing would run';
    if (!cached.includes(project))
      return `off${projectRun.job.project ? `: ${whyUncached(prepared.definition, agentsOf(prepared)) ?? (skipCache ? 'skipped' : 'this target has none')}` : ''}`;
    if (!hasOutput(project)) return 'miss';
    const fault = prepared.definition.settings.edits === false ? undefined : readCachedPatch(project).fault;
    return fault ? `miss: there is a patch, but ${fault}` : 'hit, no task would run';
  };
  return projects.map((project) => {
    const { projectRun, prepared } = project;
    const agents = agentsOf(prepared).map(({ name }) => name);
    const cache = cacheOf(project);
    const own = /^(hit|up to date)/.test(cache) ? undefined : mostCostOf(prepared);
    const { tasks } = compileWorkflow(prepared, { isolated: false });
    return scrubberFor(process.env, prepared.inputs).value({
      id: projectRun.id,
      file: prepared.definition.shown,
      cache,
      atMost: own && mostCostOfAll([own], { ...prepared.config.budget, ...budget }),
      agents: [...new Set(agents)],
      tasks: tasks.map(({ id, type, description, role }) => ({ id, kind: type, description, role })),
    });
  });
}

export function renderPlan({ id, file, cache, agents, atMost, tasks }: Plan): string {
  const rows = tasks.map(({ id: name, role, kind, description = '' }) => [
    (role && LABELS[role]) || name,
    `${kind}: ${oneLine(description.replace(/^nx /, ''), 80)}`,
  ]);
  const lines = renderColumns(rows).map((line) => `    ${line}`);
  return [
    `${oneLine(id)} (dry run of ${oneLine(file)})`,
    `  cache: ${oneLine(cache)}`,
    `  agents: ${oneLine(agents.join(', ')) || 'none'}`,
    ...(atMost ? [`  at most: ${oneLine(describeMostCost(atMost))}`] : []),
    '  tasks:',
    ...lines,
    '',
  ].join('\n');
}

export function renderPlanEnding(plans: readonly Plan[], shared: Budget): string {
  const costs = plans.flatMap(({ atMost }) => atMost ?? []);
  const all =
    costs.length > 1 ? `At most, in all: ${oneLine(describeMostCost(mostCostOfAll(costs, shared)))}\n` : '';
  return `${all}Nothing was run.\n`;
}

function isUpToDate(project: PreparedProject): boolean {
  return !project.projectRun.cache?.flags && findUpToDate(project.prepared.place, [project]).length > 0;
}
