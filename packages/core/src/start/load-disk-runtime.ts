import type * as DiskRuntime from './disk-runtime';

let loaded: typeof DiskRuntime | undefined;

/**
 * A run in memory never pays for this. It comes in one piece, because a task may well delete `node_modules`, and us
 * with it, before its own rollback.
 */
export function loadDiskRuntime(): typeof DiskRuntime {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (loaded ??= require('./disk-runtime') as typeof DiskRuntime);
}
