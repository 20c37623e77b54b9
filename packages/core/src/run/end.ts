import type { RunEnd, RunStatus } from '../journal/events';
import { resultOf, type RunResult, totals } from '../journal/result';
import { Session } from './session';

export function endRun(
  session: Session,
  status: RunStatus,
  rest: Pick<RunEnd, 'error' | 'remains'> = {},
): RunResult {
  const { state, storage } = session;
  const work = storage?.listEdits(state);
  if (work) session.runTree?.markSecrets([...work.inside, ...work.outside, ...work.saved]);
  const rescues = status !== 'waiting' && !state.outsideRescue && !state.header.guard?.applies;
  const wallMs = state.activeMs + performance.now() - session.openedAt;
  session.record({
    type: 'run-ended',
    status,
    ...rest,
    metrics: totals(wallMs, Object.values(state.results)),
    changes: work?.changes,
    outside: work?.outside.map(({ path }) => path),
    saved: work?.saved.length ? [...new Set(work.saved.map(({ path }) => path))] : undefined,
    outsideRescue:
      work && rescues ? session.runTree?.rescueOutside([...work.outside, ...work.saved]) : undefined,
  });
  session.commit();
  storage?.markFinished();
  return resultOf(state, storage?.folder);
}

/** Ends a rollback with the status that the facts give. */
export function endRollback(session: Session, effects: string[], error = session.state.error): RunResult {
  const remains = [
    ...effects,
    ...session.state.restores.flatMap(({ conflicts, obstacles, restored }) => [
      ...conflicts.map((path) => describeConflict(path, restored.includes(path))),
      ...obstacles.map(({ path, reason }) => `${path} could not be restored: ${reason}`),
    ]),
  ];
  return endRun(session, remains.length > 0 ? 'partially-rolled-back' : 'rolled-back', {
    error,
    remains: [...new Set(remains)],
  });
}

function describeConflict(path: string, restored: boolean): string {
  if (restored) return `${path} is back as you last edited it, and so may hold the run's earlier edits`;
  if (!/(^|\/)\.git$/.test(path)) return `${path} has changed since the run changed it, so it was left alone`;
  const of = path === '.git' ? '' : ` of ${path.slice(0, -'/.git'.length)}`;
  return `HEAD or the index${of} has moved since the run moved it, so both were left alone`;
}
