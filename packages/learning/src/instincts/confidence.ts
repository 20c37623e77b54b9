import type { Instinct } from './file';

export const DAY_MS = 86_400_000;
const DATES = ['created', 'updated', 'last_seen', 'last_observed', 'promoted_date'];

export interface Counts {
  shown: number;
  helped: number;
  harmed: number;
  confirmed: number;
  contradicted: number;
}

export function confidenceOf(sightings: number): number {
  return sightings >= 11 ? 0.85 : sightings >= 6 ? 0.7 : sightings >= 3 ? 0.5 : 0.3;
}

/** Where use and time have moved a confidence. `idleMs` is the time since anything spoke for the instinct. */
export function confidenceNow(base: number, counts: Counts, idleMs: number): number {
  const { shown, helped, harmed, confirmed, contradicted } = counts;
  const ignored = Math.min(10, Math.max(0, shown - helped - harmed));
  const weeks = Math.max(0, Math.floor(idleMs / (7 * DAY_MS)));
  const raised = Math.min(Math.max(0.95, base), base + 0.05 * (helped + confirmed));
  const lowered = raised - 0.1 * (harmed + contradicted) - 0.01 * ignored - 0.02 * weeks;
  return Math.round(Math.max(Math.min(0.05, base), lowered) * 100) / 100;
}

export function isRetired({ helped, harmed, confirmed, contradicted }: Counts): boolean {
  return harmed + contradicted >= 3 && harmed + contradicted > helped + confirmed;
}

/** The latest date in its fields and its evidence, or 0. */
export function lastSeenOf({ fields, evidence }: Instinct): number {
  return latestIn([...DATES.map((key) => fields[key]), ...evidence].join(' '));
}

export function latestIn(text = ''): number {
  return (text.match(/\b\d{4}-\d\d-\d\d/g) ?? []).reduce(
    (last, day) => Math.max(last, Date.parse(day) || 0),
    0,
  );
}

export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}
