import { z } from 'zod';

/** `setTimeout` takes a longer time as 1 ms. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION = /^(\d+(\.\d+)? ?(ms|s|m|h) ?)+$/;
const NEEDS_UNIT = 'a duration needs a unit, as in 500ms, 30s, 5m or 1h30m';

export function milliseconds(text: string): number {
  const parts = [...text.matchAll(/([\d.]+) ?([a-z]+)/g)];
  return parts.reduce((total, [, count, unit = '']) => total + Number(count) * (UNITS[unit] ?? NaN), 0);
}

export const duration = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z
    .string()
    .regex(DURATION, { error: NEEDS_UNIT, abort: true })
    .refine((text) => milliseconds(text) <= LONGEST_TIMEOUT_MS, 'the longest duration is 596h'),
) as unknown as z.ZodType<string, string>;
