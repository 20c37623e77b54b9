import { maxBytesOf } from '#checks';
import type { Budget } from '#config';
import { runWorkflow, scrubberFor, type Snapshot, type TaskContext, treeOf } from '#core';
import { describeMiss } from '#report';
import { oneLine, renderColumns } from '#terminal';
import type { PreparedProject } from '#work';
import { agentsOf, compileWorkflow, whyUncached } from '#workflow';
import { readCachedPatch } from '../cache/patch';
import { hasOutput, probeCache } from '../cache/targets';
import { findUpToDate } from '../cache/up-to-date';
import { explainMiss } from '../cache/why-missed';
import { describePatchFault } from '../failures/describe';
import type { PatchFault } from '../failures/failure';
import { describeMostCost, type MostCost, mostCostOf, mostCostOfAll } from './most-cost';

const LABELS: Record<string, string> = { check: 'verify', baseline: 'before' };

interface Plan {
  id: string;
  file: string;
  cache: string;
  /** Why it would miss the cache. */
  missed?: string;
  agents: string[];
  /** Absent if no agent would be called. */
  atMost?: MostCost;
  tasks: { id: string; kind?: string; description?: string; role?: string }[];
}

/** What an invocation would do. It asks Nx's cache, and runs no task. */
export async function planProjects(
  projects: PreparedProject[],
  {
    skipCache = false,
    cachedOnly,
    budget,
  }: { skipCache?: boolean; cachedOnly?: boolean; budget?: Budget } = {},
): Promise<Plan[]> {
  const known = new Map(projects.map((project) => [project, forecastWithoutNx(project, skipCache)]));
  const asked = projects.filter((project) => !known.get(project));
  const probe = {
    id: 'probe',
    execute: async (context: TaskContext) => void (await probeCache(asked, context)),
  };
  await runWorkflow({ name: 'probe', tasks: [probe] });

  let now: Snapshot | undefined;
  function whyMissed(project: PreparedProject): string {
    const { place, config } = project.prepared;
    const tree = treeOf(place);
    const look = () => (now ??= tree.snapshot({ maxBytes: maxBytesOf(config) }));
    return describeMiss(explainMiss(project, tree, look));
  }

  return projects.map((project) => {
    const { projectRun, prepared } = project;
    const agents = agentsOf(prepared).map(({ name }) => name);
    const forecast = known.get(project) ?? forecastFromOutputs(project, cachedOnly);
    const wouldWork = forecast.type !== 'hit' && forecast.type !== 'up-to-date';
    const own = wouldWork ? mostCostOf(prepared) : undefined;
    const { tasks } = compileWorkflow(prepared, { isolated: false });
    return scrubberFor(process.env, prepared.inputs).value({
      id: projectRun.id,
      file: prepared.definition.shown,
      cache: describeForecast(forecast),
      missed: forecast.type === 'miss' && !forecast.fault ? whyMissed(project) : undefined,
      atMost: own && mostCostOfAll([own], { ...prepared.config.budget, ...budget }),
      agents: [...new Set(agents)],
      tasks: tasks.map(({ id, type, description, role }) => ({ id, kind: type, description, role })),
    });
  });
}

type Forecast =
  | { type: 'off'; reason?: string }
  | { type: 'up-to-date' }
  | { type: 'hit' }
  | { type: 'miss'; fault?: PatchFault };

function forecastWithoutNx(project: PreparedProject, skipCache: boolean): Forecast | undefined {
  const { projectRun, prepared } = project;
  if (!projectRun.job.project) return { type: 'off' };
  const reason = whyUncached(prepared.definition, agentsOf(prepared));
  if (reason) return { type: 'off', reason };
  if (skipCache) return { type: 'off', reason: 'skipped' };
  if (!projectRun.cache) return { type: 'off', reason: 'this target has none' };
  return isUpToDate(project) ? { type: 'up-to-date' } : undefined;
}

function forecastFromOutputs(project: PreparedProject, cachedOnly?: boolean): Forecast {
  if (!hasOutput(project)) return { type: 'miss' };
  if (project.prepared.definition.settings.edits === false) return { type: 'hit' };
  const { fault } = readCachedPatch(project, { cachedOnly });
  return fault ? { type: 'miss', fault } : { type: 'hit' };
}

function describeForecast(forecast: Forecast): string {
  switch (forecast.type) {
    case 'off':
      return forecast.reason ? `off: ${forecast.reason}` : 'off';
    case 'up-to-date':
      return 'up to date, nothing would run';
    case 'hit':
      return 'hit, no task would run';
    case 'miss':
      return forecast.fault ? `miss: there is a patch, but ${describePatchFault(forecast.fault)}` : 'miss';
  }
}

export function renderPlan({ id, file, cache, missed, agents, atMost, tasks }: Plan): string {
  const rows = tasks.map(({ id: name, role, kind, description = '' }) => [
    (role && LABELS[role]) || name,
    `${kind}: ${oneLine(description.replace(/^nx /, ''), 80)}`,
  ]);
  const lines = renderColumns(rows).map((line) => `    ${line}`);
  return [
    `${oneLine(id)} (dry run of ${oneLine(file)})`,
    `  cache: ${oneLine(cache)}`,
    ...(missed ? [`  why: ${oneLine(missed)}`] : []),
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
