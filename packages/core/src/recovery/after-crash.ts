import { Context } from '../run/context';
import type { Session } from '../run/session';

/** A write this soon after the last heartbeat may still be the run's own. */
export const DYING_MS = 1000;

/** Ends the processes of a run that died, and then lets the host see to the files that no snapshot covers. */
export async function clearAfterCrash(session: Session, lastSignOfLife: number): Promise<void> {
  await session.commands?.endAll();
  const context = new Context(session, 'restore', new AbortController().signal);
  session.options.afterCrash?.(context, lastSignOfLife + DYING_MS);
}
