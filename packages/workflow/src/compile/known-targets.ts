import { planAffected, projectOf, readRef, whyUnknown, whyUnrunnable } from '#checks';
import { InputError } from '#config';
import { lastProjectGraph } from '#disk';
import { type CheckEntry, entriesIn } from '../file/definition';
import type { PreparedJob } from '../job/prepare';

/** The Nx targets that a workflow names outright, each with its place. */
export function targetsNamedBy({ definition }: Pick<PreparedJob, 'definition'>) {
  return entriesIn(definition).flatMap(({ spec, place }) => {
    const { nx = [], before, if: condition } = spec as CheckEntry['spec'] & { nx?: string[] };
    const names = condition === false ? [] : nx.filter((name) => !name.includes('${{'));
    return names.map((name) => ({ name, place, mayFailFirst: before === 'any' }));
  });
}

/** Throws an `InputError` for a target that no project has, unless the workflow may be there to make it. */
export function refuseUnknownTargets(prepared: PreparedJob): void {
  const { definition, job, place } = prepared;
  const named = targetsNamedBy(prepared).filter(
    ({ name, mayFailFirst }) => !mayFailFirst && !job.targets?.includes(name),
  );
  if (named.length === 0) return;
  const graph = lastProjectGraph(place.workspace);
  if (graph.length === 0) return;
  const work = entriesIn(definition).flatMap(({ spec }) => {
    const { run, agent } = spec as { run?: string; agent?: string };
    return run ?? agent ?? [];
  });
  const words = new Set(work.flatMap((text) => text.split(/[^\w:-]+/)));
  for (const { name, place: where } of named.filter((one) => !words.has(one.name))) {
    const unknown = whyUnknown(readRef(name, projectOf(job, graph), graph), graph);
    if (unknown) throw new InputError(`${where}: ${unknown}`);
  }
}

/** Why an `affected` check could run nothing, going by the graph that Nx last stored. */
export function whyNothingAffected({ definition, config, place }: PreparedJob): string | undefined {
  const plans = entriesIn(definition).flatMap(({ spec }) => {
    const { affected } = spec as { affected?: string[] | true };
    return affected ? planAffected(affected, config.checks) : [];
  });
  const graph = lastProjectGraph(place.workspace);
  return graph.length > 0 ? plans.map((plan) => whyUnrunnable(plan, graph)).find(Boolean) : undefined;
}
