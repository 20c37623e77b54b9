import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { randomHex, UsageError } from '#disk';
import { JOURNAL_VERSION, type TaskOutline } from '../journal/events';
import { RunState } from '../journal/state';
import { trapSignals } from '../process/signals';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { Session } from '../run/session';
import type { Snapshot } from '../snapshot/tree';
import type { EngineTask } from '../task';

export type Work<T> = (session: Session, signal: AbortSignal, base?: Snapshot) => Promise<T>;

export function openInMemory<T>(
  { name, tasks }: EngineWorkflow,
  options: EngineOptions,
  work: Work<T>,
): Promise<T> {
  return withSignal(options, (signal) => {
    const runId = newRunId();
    const cwd = realFolder(options.cwd ?? '.');
    const session = new Session({ runId, root: cwd, cwd }, new RunState(), options);
    const header = {
      version: JOURNAL_VERSION,
      runId,
      name,
      root: '',
      cwd: '',
      inputs: session.inputs,
      withheld: [],
    };
    session.record({
      type: 'run-started',
      ...header,
      tasks: outlineOf(tasks, session),
      owner: session.owner,
    });
    return work(session, signal);
  });
}

/** Ids sort by time. A nested run's is its parent's, a dot and a number. */
export function newRunId(): string {
  return new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-') + randomHex(4);
}

export function outlineOf(tasks: readonly EngineTask[], session: Session): TaskOutline[] {
  return tasks.map(({ id, description, type, tags, needs, role, timeoutMs }) => {
    const outline: TaskOutline = { id };
    if (description) outline.description = session.disk ? session.scrubber.text(description) : description;
    if (timeoutMs) outline.timeoutMs = timeoutMs;
    return Object.assign(outline, type && { type }, tags && { tags }, needs && { needs }, role && { role });
  });
}

/** With no signal from the caller we catch the system's, and pass it on once the run is in order. */
export async function withSignal<T>(
  { signal }: EngineOptions,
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

export function realFolder(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (cause) {
    throw new UsageError(`The folder ${resolve(path)} does not exist.`, { cause });
  }
}
