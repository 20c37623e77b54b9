import type * as Outside from './outside';

let loaded: typeof Outside | undefined;

/**
 * Loads, on first use, all that deals with disks and processes. A run in memory never pays for it. It comes
 * in one piece, because a task may well delete `node_modules`, and us with it, before its own rollback.
 */
export function later(): typeof Outside {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (loaded ??= require('./outside') as typeof Outside);
}
