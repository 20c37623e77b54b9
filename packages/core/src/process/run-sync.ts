import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';

/** For our own short helpers. `node:child_process` costs 2 MB, so it waits for the first. */
export function runSync(
  program: string,
  args: string[],
  options?: SpawnSyncOptions,
): SpawnSyncReturns<Buffer> {
  return process
    .getBuiltinModule('node:child_process')
    .spawnSync(program, args, options) as SpawnSyncReturns<Buffer>;
}
