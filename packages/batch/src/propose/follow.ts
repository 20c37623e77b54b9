import type { Host } from '#checks';
import { childIds, isEvent, readJournal } from '#core';
import { runFolder } from '#disk';

const POLL_MS = 150;

/** Passes on the events of the runs that another process nests in ours, by reading their journals as they grow. */
export async function following<T>(
  stateDir: string,
  parent: string,
  host: Host,
  work: () => Promise<T>,
): Promise<T> {
  const done = new Set(childIds(stateDir, parent));
  const read = new Map<string, number>();
  const poll = () => {
    for (const runId of childIds(stateDir, parent).filter((id) => !done.has(id))) {
      const records = readJournal(runFolder(stateDir, runId), read.get(runId));
      read.set(runId, (read.get(runId) ?? 0) + records.length);
      for (const record of records.filter(isEvent)) host.onEvent({ ...record, runId });
      if (records.at(-1)?.type === 'run-ended') done.add(runId);
    }
  };
  const timer = setInterval(poll, POLL_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    poll();
  }
}
