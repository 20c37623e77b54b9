import { catchUp, checkingOptions, type Host, installerFor, isBehind } from '#checks';
import { configuration } from '#config';
import { type EngineTask, type RunResult, startRun } from '#core';
import type { Batch } from './pipeline';

/** No stage runs against packages that are behind the lockfile. A run around the pipeline has seen to that itself. */
export async function installIfBehind({ place }: Batch, host: Host): Promise<RunResult | undefined> {
  if (process.env.KNACK_RUN_ID || !isBehind(place)) return undefined;
  const config = configuration().readConfig(place.workspace);
  const task: EngineTask = {
    id: 'install',
    execute: (context) => catchUp(place, installerFor(config, context)),
  };
  return startRun(
    { name: 'pipeline', tasks: [task] },
    { ...checkingOptions(place, host), cwd: place.workspace },
  );
}
