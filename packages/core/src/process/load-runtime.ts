import type * as ProcessRuntime from './runtime';

let loaded: typeof ProcessRuntime | undefined;

/** A run in memory with no command never pays for this. It comes in one piece, as a command may delete `node_modules`. */
export function loadProcessRuntime(): typeof ProcessRuntime {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (loaded ??= require('./runtime') as typeof ProcessRuntime);
}
