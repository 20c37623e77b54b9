import { catchUp, checkingOptions, findLagAt, type Host, installerFor, refuseStaleLockfile } from '#checks';
import { configuration } from '#config';
import { type EngineTask, type RunResult, startRun } from '#core';
import type { Batch } from './pipeline';

/** No stage runs against packages that are behind the lockfile. A run around the pipeline has seen to that itself. */
export async function installIfBehind({ place }: Batch, host: Host): Promise<RunResult | undefined> {
  if (process.env.KNACK_RUN_ID || !findLagAt(place).lag) return undefined;
  const config = configuration().readConfig(place.workspace);
  const task: EngineTask = {
    id: 'install',
    async execute(context) {
      const reason = await catchUp(place, installerFor(config, context));
      if (reason !== undefined) refuseStaleLockfile(reason, place);
    },
  };
  return startRun(
    { name: 'pipeline', tasks: [task] },
    { ...checkingOptions(place, host), cwd: place.workspace },
  );
}
