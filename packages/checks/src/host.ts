// How the program around a run sets the engine up.
import { type Config, listKeysInUse } from '#config';
import { type EngineOptions, type Environment, type RunEvent, withholdKeys } from '#core';
import { makeIgnoredFolder, treePath, type WorkspacePaths } from '#disk';
import { inheritRecords, settleCrash } from './ignored/after-crash';
import { putBackUntried } from './ignored/doubts';
import { OUTER_NX_ENV } from './nx/environment';
import { installerFor } from './packages/install';
import { reinstall } from './prepare/install-after-edits';

/** The program around a run: the CLI or an Nx executor. */
export interface Host {
  signal: AbortSignal;
  onEvent(event: RunEvent & { runId: string }): void;
  onWait(runId: string): void;
  env?: Environment;
  /** Undoes the tasks of a workflow that ran within the run. */
  revive?: EngineOptions['revive'];
}

export function optionsForHost(
  place: WorkspacePaths,
  config: Config,
  host: Host,
  dotenv?: Environment,
): EngineOptions {
  withholdKeys(listKeysInUse(config));
  inheritRecords(place);
  const path = treePath(place.root, place.stateDir);
  if (path && !path.startsWith('.git/')) makeIgnoredFolder(place.stateDir, 0o700);
  // Tasks start in other folders, where a relative path would name another place.
  const absoluteState = process.env.KNACK_STATE_DIR ? { KNACK_STATE_DIR: place.stateDir } : {};
  return {
    ...host,
    stateDir: place.stateDir,
    root: place.root,
    env: { ...dotenv, ...(process.env.NX_WORKSPACE_ROOT ? OUTER_NX_ENV : {}), ...absoluteState, ...host.env },
    retention: config.retention,
    afterCrash: (context, diedAt) => settleCrash(place, context, diedAt),
    afterRestore(restored, context) {
      putBackUntried(place.workspace, context);
      return reinstall(restored, installerFor(config, context));
    },
  };
}

export function maxBytesOf({ snapshots }: Config): number | undefined {
  return snapshots?.maxMegabytes === undefined ? undefined : snapshots.maxMegabytes * 2 ** 20;
}
