import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { wrapSyncRuns } from '#disk';
import { HAS_PROC, readProc, statFields } from './table';

/** What could not be measured is absent. */
export interface Usage {
  cpuMs?: number;
  peakMemoryBytes?: number;
}

/** `/proc` counts in ticks of 1/100 s on every Linux that Node runs on. */
const TICK_MS = 10;
/** Samples come ever more slowly, up to a pause of this many times what one costs, within these bounds. */
const PAUSE = { timesCost: 200, leastMs: 100, mostMs: 1000 };

// The kernel adds a child's whole CPU time to our own `cutime` and `cstime` when Node reaps it. The growth
// since we last looked is therefore the exact figure for the command that has just ended.
let accountedMs = 0;
let metering = 0;
wrapSyncRuns(unmetered);

/** Follows one command's process tree until `stop`. */
export function startMeter(pid: number): { stop(): Usage } {
  if (!HAS_PROC) return { stop: () => ({}) };
  if (metering++ === 0) accountedMs = reapedMs();
  let cpuMs = 0;
  let peak = 0;
  let sampledAt = performance.now();
  let pause = 2;
  let timer: NodeJS.Timeout;

  function sample(): void {
    const begunAt = performance.now();
    const tree = descendants(pid);
    const memory = tree.map(memoryOf);
    cpuMs = Math.max(cpuMs, sum(tree.map((member) => ticksToMs(statFields(member), 11, 15))));
    peak = Math.max(peak, sum(memory.map(({ now }) => now)), ...memory.map(({ highest }) => highest));
    sampledAt = performance.now();
    // Timers never run between a reaping and its `exit` event, so any growth here is not of our commands.
    accountedMs = reapedMs();
    const affordable = Math.max(PAUSE.leastMs, (sampledAt - begunAt) * PAUSE.timesCost);
    timer = setTimeout(sample, (pause = Math.min(pause * 1.5, affordable, PAUSE.mostMs))).unref();
  }
  peak = memoryOf(pid).highest;
  timer = setTimeout(sample, pause).unref();

  return {
    stop() {
      clearTimeout(timer);
      metering--;
      // Two commands may be reaped at once. Neither can have used more than all cores since its last sample.
      const most = cpuMs + (performance.now() - sampledAt) * availableParallelism() + 2 * TICK_MS;
      const used = Math.round(Math.max(cpuMs, Math.min(reapedMs() - accountedMs, most)));
      accountedMs += used;
      return { cpuMs: used, ...(peak > 0 && { peakMemoryBytes: peak }) };
    },
  };
}

/** Runs a synchronous child of our own without its time falling to a command. */
function unmetered<T>(run: () => T): T {
  if (metering === 0) return run();
  const before = reapedMs();
  try {
    return run();
  } finally {
    accountedMs += reapedMs() - before;
  }
}

function reapedMs(): number {
  return ticksToMs(statFields('self'), 13, 15);
}

function ticksToMs(fields: string[] | undefined, from: number, to: number): number {
  return sum(fields?.slice(from, to).map(Number) ?? []) * TICK_MS;
}

function memoryOf(pid: number): { now: number; highest: number } {
  const status = readProc(`${pid}/status`) ?? '';
  const bytes = (pattern: RegExp) => Number(pattern.exec(status)?.[1] ?? 0) * 1024;
  return { now: bytes(/VmRSS:\s+(\d+)/), highest: bytes(/VmHWM:\s+(\d+)/) };
}

function descendants(pid: number): number[] {
  let threads: string[];
  try {
    threads = readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
  const children = threads.flatMap(
    (thread) => readProc(`${pid}/task/${thread}/children`)?.match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(descendants)];
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
