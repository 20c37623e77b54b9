// One turn of one case, in the worker's process.
import { join } from 'node:path';
import {
  type Command,
  type CommandResult,
  type Environment,
  type Metrics,
  type RunResult,
  runWorkflow,
} from '#core';
import type { Case } from './public';

/** A sample is at least this long, so that reading the clock is a small part of it. */
const SHORTEST_SAMPLE_MS = 0.05;
const KNACK = join(__dirname, '../../cli/src/main.js');

export interface Timer {
  /** Milliseconds for a call. */
  turn(ms: number): Promise<number[]>;
  /** What a call of a function adds to the heap, or a command's peak. */
  bytes(): Promise<number | undefined>;
}

/** Holds each result, so that the compiler cannot drop a call. */
export let sink: unknown;

export function timerOf(subject: Case<unknown>, data: unknown, env: Environment): Timer {
  if (typeof subject === 'function') return functionTimer(() => subject(data));
  let peak: number | undefined;
  const once = async () => {
    const { wallMs, peakMemoryBytes } =
      'command' in subject
        ? (await run(subject.command, env)).metrics
        : await runAndUndo(subject.workflow, env);
    if (peakMemoryBytes) peak = Math.max(peak ?? 0, peakMemoryBytes);
    return { overriddenDuration: wallMs };
  };
  return { turn: (ms) => sample(once, ms, true), bytes: () => Promise.resolve(peak) };
}

function functionTimer(call: () => unknown): Timer {
  let kind: { isAsync: boolean; timesItself: boolean } | undefined;
  let batch = 1;
  const repeat = () => {
    for (let index = 0; index < batch; index++) sink = call();
  };
  const repeatAsync = async () => {
    for (let index = 0; index < batch; index++) sink = await call();
  };
  return {
    async turn(ms) {
      if (!kind) {
        const first = call();
        const isAsync = typeof (first as Promise<unknown> | undefined)?.then === 'function';
        const { overriddenDuration } = Object(await first) as { overriddenDuration?: number };
        kind = { isAsync, timesItself: overriddenDuration !== undefined };
        if (overriddenDuration !== undefined) return [overriddenDuration];
      }
      if (kind.timesItself) return sample(call, ms, kind.isAsync);
      const samples = (await sample(kind.isAsync ? repeatAsync : repeat, ms, kind.isAsync)).map(
        (one) => one / batch,
      );
      batch = Math.ceil(SHORTEST_SAMPLE_MS / Math.max(samples[samples.length >> 1] ?? 1, 1e-7));
      return samples;
    },
    async bytes() {
      // Most of what such a call does is not what it times.
      if (kind?.timesItself) return undefined;
      const used = () => process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
      const grown = async (work: () => unknown) => {
        globalThis.gc?.();
        const before = used();
        sink = await work();
        return used() - before;
      };
      const idle = Math.min(await grown(() => 0), await grown(() => 0));
      return Math.max(0, (await grown(call)) - idle);
    },
  };
}

async function sample(work: () => unknown, time: number, async: boolean): Promise<number[]> {
  // An ES module, which Yarn's Plug'n'Play cannot require on Node 20.
  const { Bench } = await import('tinybench');
  const bench = new Bench({ time, iterations: 1, warmup: false, throws: true, retainSamples: true });
  const [task] = await bench.add('case', work, { async }).run();
  return task?.result.state === 'completed' ? [...(task.result.latency.samples ?? [])] : [];
}

async function run(command: Command, env: Environment) {
  let ran;
  const { error } = await runWorkflow(
    {
      name: 'bench',
      tasks: [{ id: 'case', execute: async (context) => void (ran = await context.run(command)) }],
    },
    { env },
  );
  if (!ran) throw new Error([error?.message, error?.digest].filter(Boolean).join('\n'));
  return ran as CommandResult;
}

/** The run's own time, without Node's start. It is taken back, so that each starts from the same tree. */
async function runAndUndo(workflow: string, env: Environment): Promise<Metrics> {
  const { stdout } = await run([process.execPath, KNACK, 'run', '--json', '--', workflow], env);
  const { metrics, changes } = JSON.parse(stdout) as RunResult;
  if (changes.length > 0) await run([process.execPath, KNACK, 'rollback'], env);
  return metrics;
}
