import { childIds, childrenOf, readRun, requireRun, runsOf, type StoredRun } from '#core';
import { Refusal, UsageError, type WorkspacePaths } from '#disk';

/**
 * The run with this id, or with the one id that starts or ends so. With no id: the latest that is `wanted`,
 * or else the latest that did anything. A `telling` one did anything, or failed.
 */
export function findRun(
  { stateDir, root }: WorkspacePaths,
  id?: string,
  wanted?: 'waiting' | 'unfinished' | 'telling',
): StoredRun {
  if (id === undefined) {
    let latest: StoredRun | undefined;
    const onUnreadable = (cause: Refusal) => {
      // Passing over it in silence would have a rollback undo an earlier run than the user means.
      if (!latest)
        throw new Refusal(
          `${cause.message} That may be the latest run, so give the id of the one you mean.`,
          { cause },
        );
    };
    for (const run of runsOf(stateDir, root, onUnreadable)) {
      const { header, end } = run.state;
      if (wanted && (end?.status ?? 'unfinished') === wanted) return run;
      if (wanted === 'unfinished' && end?.status === 'waiting' && waitsForPerson(run)) return run;
      const idle = header.group && end && childIds(stateDir, header.runId).length === 0;
      if (wanted === 'telling' && !(idle && end.status === 'succeeded')) return run;
      if (!idle) latest ??= run;
      if (latest && !wanted) break;
    }
    latest ??= runsOf(stateDir, root).next().value as StoredRun | undefined;
    if (latest) return latest;
    throw new UsageError('There is no run in this working tree yet. Start one with: knack run <file>');
  }
  const near = readRun(stateDir, id)
    ? [id]
    : childIds(stateDir).filter((known) => id && (known.startsWith(id) || known.endsWith(id)));
  if (near.length > 1)
    throw new UsageError(
      `"${id}" fits ${near.length} runs, such as ${near.slice(-2).join(' and ')}. Give more of the id.`,
    );
  return requireRun(stateDir, near[0] ?? id);
}

function waitsForPerson(run: StoredRun): boolean {
  return [run, ...childrenOf(run.stateDir, run.state.header.runId)].some(
    ({ state }) => state.suspended.size > 0,
  );
}
