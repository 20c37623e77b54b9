import { trapSignals } from './signals';

/** With no signal from the caller we catch the system's, and pass it on once the run is in order. */
export async function withSignal<T>(
  { signal }: { signal?: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (signal) return work(signal);
  const trap = trapSignals();
  try {
    return await work(trap.signal);
  } finally {
    const received = trap.release();
    if (received && process.listenerCount(received) === 0)
      setImmediate(() => process.kill(process.pid, received));
  }
}
