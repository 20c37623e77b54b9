import { installerFor, type CheckSite } from '#checks';
import type { EngineContext, TaskContext } from '#core';
import type { PreparedJob } from '../job/prepare';

/** Where a job starts Nx, syncs and installs. `context` has the task's own settings, and `run` is its run's. */
export function siteOf(
  prepared: PreparedJob,
  workspace: string,
  context: TaskContext,
  run: EngineContext,
): CheckSite {
  const { config, dotenv, foreign, definition, place, job, graphAtStart } = prepared;
  // Nx loads the `.env` files of each task that it runs, and this job's would win over them.
  const loaded = Object.keys(dotenv).filter((name) => context.env[name] === dotenv[name]);
  return {
    workspace,
    place,
    job,
    graphAtStart,
    ...installerFor(config, context, { foreign }),
    env: Object.fromEntries(loaded.map((name) => [name, undefined])),
    readOnly: definition.settings.edits === false,
    ownsEdits: run.tree !== undefined,
    get tree() {
      if (!run.tree) throw new Error('A workflow runs with snapshots.');
      return run.tree;
    },
  };
}
