import { trapSignals } from '#core';
import { locate, type WorkspacePaths } from '#disk';

export const EXIT = { succeeded: 0, failed: 1, usage: 2, waiting: 3 };

export function here(): WorkspacePaths {
  return locate(process.cwd());
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export async function withSignal<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const trap = trapSignals();
  return work(trap.signal).finally(trap.release);
}
