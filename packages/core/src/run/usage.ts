import type { Metrics } from '../task';

/** Asking the system costs more than a small task does, so an answer serves for this long. */
const FRESH_MS = 1;

let last: { at: number; usage: NodeJS.ResourceUsage } | undefined;

/** What this process has used so far. `now` is from `performance.now()`. */
export function usageAt(now: number): NodeJS.ResourceUsage {
  if (!last || Math.abs(now - last.at) >= FRESH_MS) last = { at: now, usage: process.resourceUsage() };
  return last.usage;
}

/** A task that runs in our process shares these figures with whatever runs beside it. */
export function usageBetween(
  before: NodeJS.ResourceUsage,
  after: NodeJS.ResourceUsage,
  wallMs: number,
): Metrics {
  const cpuMs = (after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime) / 1000;
  return { wallMs, cpuMs, peakMemoryBytes: after.maxRSS * 1024 };
}
