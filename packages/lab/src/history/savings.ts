import { median } from 'simple-statistics';
import { groupBy } from '#disk';
import type { Cost, RunRecord } from './shape';

interface Saving {
  count: number;
  ms: number;
  cost: Cost;
}

/**
 * A hit saves the median work of its target, or else the time that its patch says its agents took. A replayed fix
 * is taken to save the median repair by an agent. Where neither is known, nothing is counted.
 */
export function savingsOf(runs: readonly RunRecord[]): { cache: Saving; replays: Saving } {
  // One that its user took back later had still done its work.
  const parts = runs.flatMap((run) => run.parts).filter(({ error }) => !error);
  const middle = (values: number[]) => (values.length > 0 ? median(values) : undefined);
  const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
  const misses = groupBy(
    parts.filter(({ cache }) => cache === 'miss'),
    ({ id }) => id,
  );
  const usual = new Map([...misses].map(([id, own]) => [id, middle(own.map(({ ms }) => ms))]));
  const hits = parts.filter(({ cache }) => cache === 'hit');

  const repairs = parts.flatMap(({ tasks, agents }) =>
    tasks.filter(({ outcome, replayed }) => outcome === 'fixed' && (replayed || agents.length > 0)),
  );
  const [replays, asked] = [
    repairs.filter(({ replayed }) => replayed),
    repairs.filter(({ replayed }) => !replayed),
  ];
  const [ms = 0, usd] = [
    middle(asked.map((task) => task.ms)),
    middle(asked.flatMap((task) => task.usd ?? [])),
  ];
  return {
    cache: {
      count: hits.length,
      ms: total(hits.map(({ id, saved }) => usual.get(id) ?? saved?.ms ?? 0)),
      cost: {
        usd: total(hits.map(({ saved }) => saved?.usd ?? 0)),
        isWhole: hits.every(({ saved }) => !saved || saved.usd !== undefined),
      },
    },
    replays: {
      count: replays.length,
      ms: total(replays.map((task) => Math.max(0, ms - task.ms))),
      cost: { usd: replays.length * (usd ?? 0), isWhole: replays.length === 0 || usd !== undefined },
    },
  };
}
