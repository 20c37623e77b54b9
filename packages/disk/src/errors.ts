/** The caller asked for something that cannot be: a bad graph, an unknown run. Nothing has run. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** The request is sound, but carrying it out now would put work at risk. Nothing has run. */
export class Refusal extends Error {
  override name = 'Refusal';
}

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' ? message : String(error);
}

/** Whether a system call failed with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error));
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** Runs a file operation and gives `undefined` where its path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** Thrown by a task to make its run wait for a person. The next resume calls the task again, with `carried`. */
export class Suspension extends Error {
  override name = 'Suspension';
  /** JSON. */
  carried?: unknown;
}
