import { randomHex } from '#disk';

/** Ids sort by time. A nested run's is its parent's, a dot and a number. */
export function newRunId(): string {
  return new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-') + randomHex(4);
}
