import { Bench } from 'tinybench';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Times the contenders in turn, round after round, so that the machine's noise falls on all of them alike.
 * Gives each one's median in milliseconds. A contender may time itself, by returning `{ overriddenDuration }`.
 */
export async function interleave(contenders, { rounds = 11, warmups = 2 } = {}) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmups; round < rounds; round++) {
    const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
    const entries = Object.entries(contenders);
    // One contender's garbage must not always be collected on the same other's time.
    for (const [name, run] of round % 2 ? entries.reverse() : entries) bench.add(name, run, { async: true });
    for (const { name, result } of await bench.run()) if (round >= 0) samples[name].push(result.latency.p50);
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export function check(holds, what) {
  if (!holds) throw new Error(`The benchmark did not do its work: ${what}.`);
}

export const format = (number) => Number(number.toPrecision(3)).toLocaleString('en');
