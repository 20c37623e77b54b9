import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';

type Wrapper = <T>(run: () => T) => T;

let wrap: Wrapper = (run) => run();

/** For our own short helpers. `node:child_process` costs 2 MB, so it waits for the first. */
export function runSync(
  program: string,
  args: string[],
  options?: SpawnSyncOptions,
): SpawnSyncReturns<Buffer> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return wrap(() => spawnSync(program, args, options) as SpawnSyncReturns<Buffer>);
}

/** Lets whoever measures the CPU time of child processes leave these out. */
export function wrapSyncRuns(wrapper: Wrapper): void {
  wrap = wrapper;
}
