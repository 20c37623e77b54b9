import { cpus } from 'node:os';
import { median, quantile } from 'simple-statistics';
import type { Measured } from './measure';
import type { Figure } from './public';
import { centreOf, describeSamples, type Estimate, exponentOf, FEWEST, shiftOf } from './statistics';

export const VERSION = 1;

/** Times are in milliseconds. */
export interface CaseResult extends ReturnType<typeof describeSamples> {
  /** `suite: case/size`, by which a baseline knows it. */
  id: string;
  suite: string;
  name: string;
  size?: number;
  /** At 95%, for the median of a process. Absent with too few values. */
  interval?: Estimate['interval'];
  perSecond: number;
  bytes?: number;
  samples: number;
  /** At 0%, 5% and so on. */
  quantiles: number[];
  /** The median of each process. */
  rounds: number[];
  /** Against the baseline or the ref: 0.2 takes 20% longer. */
  change?: Estimate & { verdict: 'slower' | 'faster' | 'same' };
}

export interface Results {
  version: typeof VERSION;
  at: string;
  machine: string;
  against?: string;
  cases: CaseResult[];
  /** How a case's time grows with its size: 1 is linear. */
  growth: { name: string; exponent: number }[];
  figures: (Figure & { missed: boolean })[];
  notes: string[];
}

export function machine(): string {
  return `Node ${process.version} on ${process.platform} ${process.arch}, ${cpus().length} x ${cpus()[0]?.model.trim()}`;
}

export function resultOf(
  suite: string,
  { key, name, size, samples, bytes, turns: [own = []] }: Measured,
): CaseResult {
  const described = describeSamples(samples);
  const rounds = own.map((turns) => median(turns));
  const points = rounds.length >= FEWEST ? rounds : own.flat();
  return {
    id: `${suite}: ${key}`,
    suite,
    name,
    size,
    ...described,
    interval: points.length >= FEWEST ? centreOf(points).interval : undefined,
    perSecond: 1000 / described.mean,
    bytes,
    samples: samples.length,
    quantiles: quantile(
      samples,
      Array.from({ length: 21 }, (_, n) => n / 20),
    ),
    rounds,
  };
}

/** The samples of one process are not independent, so each round gives one value. */
export function pairedShift({ turns: [now = [], before = []] }: Measured, alpha: number): Estimate {
  const ratios = now.map((turns, round) =>
    median(turns.map((ms, turn) => Math.log(ms / (before[round]?.[turn] ?? NaN)))),
  );
  return centreOf(ratios, alpha);
}

/** The rounds so far do not tell on which side of the threshold a change lies. */
export function isUnclear(measured: Measured, threshold: number): boolean {
  const [low, high] = pairedShift(measured, 0.01).interval;
  return [Math.log1p(threshold), -Math.log1p(threshold)].some((edge) => low <= edge && edge <= high);
}

export function baselineShift(before: number[], now: number[], alpha: number): Estimate {
  return shiftOf(before.map(Math.log), now.map(Math.log), alpha);
}

/** A change counts only if it is both significant and past the threshold. The shift is of logarithms. */
export function changeOf(
  { value, interval: [low, high] }: Estimate,
  threshold: number,
): CaseResult['change'] {
  const least = Math.log1p(threshold);
  const verdict = low > 0 && value > least ? 'slower' : high < 0 && value < -least ? 'faster' : 'same';
  return { value: Math.expm1(value), interval: [Math.expm1(low), Math.expm1(high)], verdict };
}

export function growthOf(cases: CaseResult[]): Results['growth'] {
  const nameOf = ({ suite, name }: CaseResult) => `${suite}: ${name}`;
  return [...new Set(cases.map(nameOf))].flatMap((name) => {
    const points = cases
      .filter((one) => nameOf(one) === name)
      .map(({ size = 1, median: ms }): [number, number] => [size, ms]);
    return points.length > 1 ? { name, exponent: exponentOf(points) } : [];
  });
}
