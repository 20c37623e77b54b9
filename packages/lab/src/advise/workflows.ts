// The rules that look at a workflow as a whole.
import { mean, median } from 'simple-statistics';
import { wilson } from '#bench';
import { groupBy } from '#disk';
import { formatDuration } from '#terminal';
import { criticalPath } from '../history/critical-path';
import { FEWEST_RUNS, type Rule, tasksOf } from './advice';
import { LEAST_MS } from './tasks';

/** A cheaper agent must be shown to fail at most this much more often. */
const MARGIN = 0.25;

export const parallel: Rule = (runs, subject) => {
  const passed = runs.filter(({ status, ms }) => status === 'succeeded' && ms > 0);
  const seen = new Map(tasksOf(passed).map(({ own }) => [own[0]?.id, own]));
  const tasks = (passed.at(-1)?.tasks ?? []).map((task) => {
    const own = seen.get(task.id);
    const isFree =
      !!own &&
      !task.check &&
      ['run', 'nx', 'command'].includes(task.type ?? '') &&
      own.every(({ inert }) => inert);
    return { ...task, isFree, ms: own ? median(own.map(({ ms }) => ms)) : 0 };
  });
  const lengthOf = (graph: typeof tasks) => criticalPath(graph).reduce((total, { ms }) => total + ms, 0);
  const [path, length] = [criticalPath(tasks), lengthOf(tasks)];
  const options = path.slice(1).flatMap((later, index) => {
    const first = path[index];
    if (!first?.isFree || !later.isFree) return [];
    const freed = tasks.map((task) => {
      if (task === later)
        return { ...task, needs: [...task.needs.filter((id) => id !== first.id), ...first.needs] };
      return task.needs.includes(later.id) ? { ...task, needs: [...task.needs, first.id] } : task;
    });
    return { first, later, gain: length - lengthOf(freed) };
  });
  const [best] = options.sort((a, b) => b.gain - a.gain);
  if (!best || best.gain < Math.max(LEAST_MS, length / 10)) return [];
  return [
    {
      kind: 'parallel',
      subject,
      advice: `Unless "${best.later.id}" uses ignored files or a service that "${best.first.id}" makes, give it "needs: [${best.first.needs.join(', ')}]", and let what follows need both.`,
      evidence: `The critical path is ${path.map(({ label, ms }) => `${label} (${formatDuration(ms)})`).join(', ')}. In ${passed.length} runs neither changed a file or gave an output.`,
      gain: `Up to ${formatDuration(best.gain)} of ${formatDuration(length)} a run.`,
    },
  ];
};

export const neverCached: Rule = (runs, subject) => {
  const passed = runs.filter(({ status }) => status === 'succeeded');
  if (passed.length < FEWEST_RUNS || passed.some(({ cache }) => cache !== 'miss')) return [];
  const repeats = passed.length - new Set(passed.map(({ start }, index) => start ?? index)).size;
  // We never see the hits of a read-only workflow, so for one of those only a repeat tells.
  if (repeats < 2 && passed.every(({ files }) => files === 0)) return [];
  const ms = median(passed.map((part) => part.ms));
  return [
    {
      kind: 'cache',
      subject,
      advice:
        repeats > 0
          ? 'It misses the cache on a tree that it has seen. Look for --skip-nx-cache, or a variable or runtime input that always changes.'
          : 'It never hits the cache. Share a remote cache, or narrow its inputs.',
      evidence: `All ${passed.length} runs were misses, ${repeats} of them on the tree and inputs of an earlier one.`,
      gain: `${formatDuration(ms)} for each hit.`,
    },
  ];
};

export const cheaperAgent: Rule = (runs, subject) => {
  const alone = runs.filter(
    ({ agents, usd, status }) =>
      agents.length === 1 && usd !== undefined && /succeeded|rolled-back|failed/.test(status),
  );
  const records = [...groupBy(alone, ({ agents }) => agents.join())]
    .filter(([, own]) => own.length >= FEWEST_RUNS)
    .map(([name, own]) => ({
      name,
      tries: own.length,
      rate: mean(own.map(({ status }) => Number(status === 'succeeded'))),
      usd: mean(own.map(({ usd = 0 }) => usd)),
    }));
  return adviseOnAgents(records, subject);
};

export function adviseOnAgents(
  records: { name: string; tries: number; rate: number; usd: number }[],
  subject: string,
): ReturnType<Rule> {
  return records.flatMap((dear) => {
    // Newcombe's lower bound for the difference of two shares.
    const doesAsWell = ({ rate, tries }: typeof dear) =>
      rate > 0 &&
      rate -
        dear.rate -
        Math.hypot(rate - wilson(rate, tries)[0], wilson(dear.rate, dear.tries)[1] - dear.rate) >
        -MARGIN &&
      rate >= dear.rate - 0.05;
    const [cheap] = records
      .filter((one) => one.usd < dear.usd * 0.7 && doesAsWell(one))
      .sort((a, b) => a.usd - b.usd);
    if (!cheap) return [];
    const told = ({ name, rate, tries, usd }: typeof dear) =>
      `${name} succeeded in ${Math.round(rate * 100)}% of ${tries}, at $${Number(usd.toPrecision(2))} each`;
    return {
      kind: 'agent',
      subject,
      advice: `Use ${cheap.name} in place of ${dear.name}.`,
      evidence: `${told(cheap)}; ${told(dear)}.`,
      gain: `$${Number((dear.usd - cheap.usd).toPrecision(2))} a run.`,
    };
  });
}
