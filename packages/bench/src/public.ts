// `nx-knack/bench`. Each name here is a promise to users.

type Awaitable<T> = T | Promise<T>;

export interface Benchmark<Data = undefined> {
  /** Each case is timed at each size. A command finds it in `KNACK_SIZE`. */
  sizes?: readonly number[];
  /** Runs once for each size in each process, and is not timed. `scratch` is an empty folder. */
  setup?(given: { size: number; scratch: string }): Awaitable<Data>;
  cases: Record<string, Case<Data>>;
  /** Figures to derive from the medians, which are in milliseconds and named `case` or `case/size`. */
  figures?(medians: Record<string, number>, data: Data): Awaitable<Figure[]>;
  /** How many fresh processes. Default 10. A comparison takes at least that many. */
  rounds?: number;
  /** How often each case has its turn in a process. Default 5. */
  turns?: number;
  /** Turns before those, which do not count. Default 1. */
  warmups?: number;
  /** A turn repeats its case for this long, and runs it at least once. Default 20. */
  turnMs?: number;
}

/**
 * A function, which may time itself by returning `{ overriddenDuration }`; a shell command; or a workflow file.
 * Commands and paths start at the project's root.
 */
export type Case<Data = undefined> = ((data: Data) => unknown) | { command: string } | { workflow: string };

/** One that misses its goal fails the target. */
export interface Figure {
  name: string;
  value: number;
  unit?: string;
  detail?: string;
  atLeast?: number;
  atMost?: number;
}

/** Types an export of a `*.bench.ts`. */
export function defineBenchmark<Data = undefined>(benchmark: Benchmark<Data>): Benchmark<Data> {
  return benchmark;
}
