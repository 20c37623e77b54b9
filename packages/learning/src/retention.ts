import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configuration, type Place } from '#store';
import { withLibrary } from './instincts/open';
import { namesIn, replace, storedHome } from './observe/home';

const DAY_MS = 86_400_000;
/** A snapshot is needed from a failure to its fix. */
const SNAPSHOT_DAYS = 2;

/** Removes old observations and snapshots. Fixes are absorbed first, and instincts always stay. */
export function forgetOld(place: Place): void {
  const home = storedHome(place);
  if (!existsSync(home.folder)) return;
  replace(home, join(home.folder, 'tidied'), '');
  const { days = 30 } = configuration().readConfig(place.workspace).retention ?? {};
  withLibrary(home, { hurry: true }, () => {});
  for (const [name, limit] of [
    ['observations', days],
    ['traces', days],
    ['snapshots', Math.min(days, SNAPSHOT_DAYS)],
  ] as const) {
    for (const file of namesIn(join(home.folder, name)).map((one) => join(home.folder, name, one)))
      if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > limit * DAY_MS)
        rmSync(file, { force: true });
  }
}
