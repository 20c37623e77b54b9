export interface Counts {
  shown: number;
  helped: number;
  harmed: number;
}

export function confidenceOf(sightings: number): number {
  return sightings >= 11 ? 0.85 : sightings >= 6 ? 0.7 : sightings >= 3 ? 0.5 : 0.3;
}

/** Use moves it: up when it helped, down when it harmed, and a little down each time that it was shown for nothing. */
export function afterUse(base: number, { shown, helped, harmed }: Counts): number {
  const idle = Math.min(10, Math.max(0, shown - helped - harmed));
  return (
    Math.round(Math.min(0.95, Math.max(0.05, base + 0.05 * helped - 0.1 * harmed - 0.01 * idle)) * 100) / 100
  );
}

export function isRetired({ helped, harmed }: Counts): boolean {
  return harmed >= 3 && harmed > helped;
}
