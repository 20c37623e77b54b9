import { cpus } from 'node:os';

/** The CPU time of the whole machine so far. */
export function busyMs() {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** One process, in which the contenders have one call each in turn. Their set-up is too slow for more. */
export const inTurn = (turns = 11, warmups = 2) => ({ rounds: 1, turns, warmups, turnMs: 0 });

export function check(holds, what) {
  if (!holds) throw new Error(`The benchmark did not do its work: ${what}.`);
}

export const format = (number) => Number(number.toPrecision(3)).toLocaleString('en');

export const ratio = (name, value, goal = {}) => ({ name, value, unit: 'times', ...goal });
