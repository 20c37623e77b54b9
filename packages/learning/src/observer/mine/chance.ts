import { LEAST_SIGHTINGS } from '../store/habits';

/** How often a log with no order in it may give a finding of one kind. */
const RISK = 0.01;
/** A young log has seen few of the things that people do, and so overstates how common each is. */
const UNSEEN = 15;

export function shareOf(count: number, total: number): number {
  return count / (total + UNSEEN);
}

/**
 * Whether something that happened in `hits` of `tries` is a rule: it holds at least half of the time, and
 * chance, at `share` a try, would not give as much for any of the `rivals` that were looked at.
 */
export function isRule(hits: number, tries: number, share: number, rivals: number): boolean {
  if (hits < LEAST_SIGHTINGS || hits < tries / 2 || hits <= tries * share) return false;
  return binomialTail(hits, tries, share) * rivals <= RISK;
}

/** The chance of `hits` or more. */
function binomialTail(hits: number, tries: number, share: number): number {
  let logTerm = hits * Math.log(share) + (tries - hits) * Math.log1p(-share);
  for (let step = 1; step <= hits; step++) logTerm += Math.log((tries - hits + step) / step);
  let sum = 0;
  for (let count = hits, term = Math.exp(logTerm); count <= tries && term > sum * 1e-9; count++) {
    sum += term;
    term *= ((tries - count) / (count + 1)) * (share / (1 - share));
  }
  return sum;
}
