import { join } from 'node:path';
import { median } from 'simple-statistics';
import type { Environment } from '#core';
import { BenchmarkError, WorkerProcess } from './process';
import type { Figure } from './public';
import type { Methods } from './worker';

const MOST_REPEATS = 4;

/** One version of the code. */
export interface Side {
  workspace: string;
  /** Names it in a message, if it is not the code as it stands. */
  label?: string;
}

export interface Bed {
  /** The benchmark's file and its project's root, from the workspace's root. */
  file: string;
  folder: string;
  scratch: string;
  env: Environment;
  signal: AbortSignal;
}

type Outline = Awaited<ReturnType<Methods['load']>>[number];

export interface Measured {
  key: string;
  name: string;
  size?: number;
  /** Of the first side. */
  samples: number[];
  bytes?: number;
  /** The median of each turn, by side and round. */
  turns: number[][][];
}

export function outlinesOf(side: Side, bed: Bed): Promise<Outline[]> {
  return withWorkers([side], bed, ([only]) => Promise.resolve(only?.outlines ?? []));
}

/**
 * Each round starts a process for each side. They take short turns, never at once and in changing order, so that
 * whatever else the machine does falls on all cases and sides alike. While a case is `unclear`, the rounds are repeated.
 */
export async function measure(
  suite: Outline,
  sides: Side[],
  bed: Bed,
  unclear?: (measured: Measured) => boolean,
): Promise<{ cases: Measured[]; figures: Figure[] }> {
  const all = new Map<string, Measured>();
  let figures: Figure[] = [];
  let { rounds } = suite;
  for (let round = 0; round < rounds; round++) {
    await withWorkers(sides, bed, async (workers) => {
      const slots = [];
      for (const [side, { call }] of workers.entries()) {
        for (const one of await call('setUp', suite.name, bed.scratch)) {
          const measured = all.get(one.key) ?? { ...one, samples: [], turns: sides.map(() => []) };
          const turns: number[] = [];
          measured.turns[side]?.push(turns);
          all.set(one.key, measured);
          slots.push({ measured, side, call, turns });
        }
      }
      const order = [...all.values()];
      slots.sort((a, b) => order.indexOf(a.measured) - order.indexOf(b.measured));
      for (let turn = -suite.warmups; turn < suite.turns; turn++) {
        for (const { measured, side, call, turns } of (turn + round) % 2 ? slots.toReversed() : slots) {
          const samples = await call('turn', measured.key);
          if (turn < 0) continue;
          turns.push(median(samples));
          if (side === 0) for (const sample of samples) measured.samples.push(sample);
        }
      }
      if (round === rounds - 1 && rounds < MOST_REPEATS * suite.rounds && unclear && order.some(unclear))
        rounds += suite.rounds;
      const [own] = workers;
      if (!own || round < rounds - 1) return;
      for (const measured of order) measured.bytes = await own.call('bytes', measured.key);
      figures = await own.call(
        'figures',
        Object.fromEntries(order.map(({ key, samples }) => [key, median(samples)])),
      );
    });
  }
  return { cases: [...all.values()], figures };
}

type Loaded = { call: WorkerProcess['call']; outlines: Outline[] };

async function withWorkers<T>(sides: Side[], bed: Bed, use: (workers: Loaded[]) => Promise<T>): Promise<T> {
  const started = sides.map((side) => ({
    side,
    worker: new WorkerProcess(join(side.workspace, bed.folder), bed.env, bed.signal),
  }));
  const loading = started.map(async ({ side, worker }, index): Promise<Loaded> => {
    const call: Loaded['call'] = (...args) =>
      worker.call(...args).catch((cause: unknown) => {
        if (!(cause instanceof BenchmarkError)) throw cause;
        throw new BenchmarkError(`${bed.file}${side.label ? `, on ${side.label}` : ''}: ${cause.message}`, {
          cause,
        });
      });
    const cache = join(bed.scratch, `compiled-${index}`);
    return { call, outlines: await call('load', join(side.workspace, bed.file), side.workspace, cache) };
  });
  try {
    return await use(await Promise.all(loading));
  } finally {
    await Promise.all(started.map(({ worker }) => worker.end()));
  }
}
