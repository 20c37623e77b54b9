import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { childrenOf, type StoredRun } from '#core';
import { fileNameOf, listFolder } from '#disk';
import { originOf } from '../state/origin';

export interface TaskLog {
  task: string;
  project?: string;
  file: string;
}

/** The output files of a run and of the runs nested in it, each run's in the order they were begun. */
export function logsOf(run: StoredRun): TaskLog[] {
  const origin = originOf(run);
  const project = origin && 'job' in origin ? origin.job?.project : undefined;
  const names = run.state.outline.flatMap(({ id }) => [id, `${id} (before)`]).concat('worktree setup');
  const ids = new Map(names.map((id) => [`${fileNameOf(id)}.log`, id]));
  const own = listFolder(join(run.folder, 'logs'))
    .map((name) => ({
      task: ids.get(name) ?? basename(name, '.log'),
      project,
      file: join(run.folder, 'logs', name),
    }))
    .sort((a, b) => statSync(a.file).birthtimeMs - statSync(b.file).birthtimeMs);
  return [...childrenOf(run.stateDir, run.state.header.runId).flatMap(logsOf), ...own];
}
