import { linearRegression, mean, median, probit, quantile, sampleStandardDeviation } from 'simple-statistics';

/** With fewer values, no rank test can reach 95%. */
export const FEWEST = 6;

export interface Estimate {
  value: number;
  interval: [low: number, high: number];
}

export function describeSamples(samples: number[]) {
  return {
    mean: mean(samples),
    median: median(samples),
    p95: quantile(samples, 0.95),
    deviation: samples.length > 1 ? sampleStandardDeviation(samples) : 0,
  };
}

/** The centre of some values, by Hodges and Lehmann, with the interval of Wilcoxon's test. An outlier moves neither. */
export function centreOf(values: number[], alpha = 0.05): Estimate {
  const n = values.length;
  const halfSums = values.flatMap((a, index) => values.slice(index).map((b) => (a + b) / 2));
  return ranked(halfSums, Math.sqrt((n * (n + 1) * (2 * n + 1)) / 24), alpha);
}

/** How far one sample lies above another that is not paired with it, with the interval of Mann and Whitney's test. */
export function shiftOf(before: number[], after: number[], alpha = 0.05): Estimate {
  const gaps = after.flatMap((a) => before.map((b) => a - b));
  return ranked(gaps, Math.sqrt((gaps.length * (before.length + after.length + 1)) / 12), alpha);
}

function ranked(values: number[], deviation: number, alpha: number): Estimate {
  const sorted = values.toSorted((a, b) => a - b);
  const outside = Math.max(0, Math.floor(sorted.length / 2 - probit(1 - alpha / 2) * deviation - 0.5));
  return { value: median(sorted), interval: [sorted[outside] ?? NaN, sorted.at(-1 - outside) ?? NaN] };
}

/** The power of the size by which a cost grows: 1 is linear. */
export function exponentOf(points: [size: number, cost: number][]): number {
  return linearRegression(points.map((point) => point.map(Math.log))).m;
}

/** Wilson's 95% interval for a share of `count` tries. */
export function wilson(share: number, count: number): [number, number] {
  const weight = 1.96 ** 2 / count;
  const half = Math.sqrt(weight * share * (1 - share) + weight ** 2 / 4);
  return [
    Math.max(0, (share + weight / 2 - half) / (1 + weight)),
    Math.min(1, (share + weight / 2 + half) / (1 + weight)),
  ];
}

/** The exact chance of a sum this far from zero, if each of these whole differences could as well have the other sign. */
export function signFlipP(differences: number[]): number {
  let chances = new Map([[0, 1]]);
  for (const difference of differences) {
    const next = new Map<number, number>();
    for (const [sum, chance] of chances)
      for (const to of [sum + difference, sum - difference]) next.set(to, (next.get(to) ?? 0) + chance / 2);
    chances = next;
  }
  const seen = Math.abs(differences.reduce((total, one) => total + one, 0));
  return [...chances].reduce((total, [sum, chance]) => total + (Math.abs(sum) >= seen ? chance : 0), 0);
}
