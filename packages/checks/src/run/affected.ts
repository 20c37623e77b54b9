// The check `affected`. Nx chooses the projects, so each edit widens the choice by itself.
import { lastProjectGraph } from '#disk';
import { type Task, UnknownTargetError } from '../nx/refs';
import { type NxSite, startNx } from '../nx/start';
import { type CheckResult, hasPassed, updateResults } from '../judge/result';
import { type AffectedPlan, whyUnrunnable, wordsOfGroup } from './affected-plan';
import { commandFor, judgeNx, runNxCommand } from './nx-command';
import { type CheckSite, flagsFor } from './site';
import { runTargets } from './targets';

export const FORMAT_CHECK = 'nx format:check';

export interface AffectedRequest {
  plan: AffectedPlan;
  /** Every project is checked, affected or not. */
  all?: boolean;
}

/** The tasks in `owed` run too, even if an edit has left them unaffected. It is absent in a run's first round. */
export async function runAffected(
  { plan, all }: AffectedRequest,
  site: CheckSite,
  owed?: readonly Task[],
): Promise<CheckResult[]> {
  const { workspace, context } = site;
  const base = all ? undefined : site.job.base;
  const args = flagsFor(site);
  // With a head, Nx would leave out uncommitted work, and the run's edits are that.
  const nxSite = { workspace, context, env: { ...site.env, NX_HEAD: undefined, NX_BASE: undefined } };

  let results: CheckResult[] = [];
  for (const group of plan.groups) {
    const words = wordsOfGroup(group, base);
    const ending = await runNxCommand([...words, ...args], nxSite);
    context.signal.throwIfAborted();
    results = addResults(results, ending.results);
    if (!ending.isExplained) return [...results, judgeNx(`nx ${words[0]}`, ending.nx, nxSite)];
  }
  if (!owed) refuseUnknownTargets(plan, site);
  if (!owed && results.length === 0) context.logger.warn(describeIdle(plan, base));

  const reported = new Set(results.map(({ id }) => id));
  const missing = (owed ?? []).filter((task) => !reported.has(commandFor(task)));
  results = addResults(results, (await runTargets(missing, nxSite, { args })).flat());
  return plan.checksFormat ? [...results, await checkFormat(base, nxSite)] : results;
}

/** Two commands may run one task, and its failure in either stands. */
function addResults(earlier: CheckResult[], later: CheckResult[]): CheckResult[] {
  const unpassed = earlier.filter((result) => !hasPassed(result));
  return updateResults(earlier, [...later, ...unpassed]);
}

function refuseUnknownTargets(plan: AffectedPlan, { workspace, context }: CheckSite): void {
  // Nx has just stored its graph, unless it is told not to.
  if (context.env.NX_CACHE_PROJECT_GRAPH === 'false') return;
  const fault = whyUnrunnable(plan, lastProjectGraph(workspace, context.env));
  if (fault) throw new UnknownTargetError(fault);
}

function describeIdle({ groups }: AffectedPlan, base: string | undefined): string {
  const targets = groups.flatMap((group) => group.targets).join(', ');
  if (base === undefined) return `No project has a task of ${targets}.`;
  return `No project is affected since ${base.slice(0, 10)}, among those with a task of ${targets}. To check more, pass an earlier --base, or --all.`;
}

async function checkFormat(base: string | undefined, site: NxSite): Promise<CheckResult> {
  const nx = await startNx(['format:check', base ? `--base=${base}` : '--all'], site);
  return judgeNx(FORMAT_CHECK, nx, site);
}
