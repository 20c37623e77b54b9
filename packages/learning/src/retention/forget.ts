import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { configuration } from '#config';
import { listFolder, type WorkspacePaths } from '#disk';
import { DAY_MS } from '../instincts/confidence';
import { withLibrary } from '../instincts/open';
import { replace } from '../record/files';
import { archiveFiles, logFiles } from '../record/log';
import { type LearningPaths, learningPathsOf } from '../record/paths';
import { leaveTrace } from '../record/trace';
import { ageOf } from '../record/wake';
import { register } from '../record/workspaces';

/** A snapshot is needed from a failure to its fix. */
const SNAPSHOT_DAYS = 2;

/**
 * Removes old archives and snapshots. Instincts always stay, and so do observations that wait for the observer,
 * unless they are past the cap on their size. Gives a warning if that cost any.
 */
export function forgetOld(place: WorkspacePaths): string | undefined {
  const paths = learningPathsOf(place);
  if (!existsSync(paths.folder)) return undefined;
  replace(paths, join(paths.folder, 'tidied'), '');
  register(place);
  const { days = 30, observationMegabytes = 256 } =
    configuration().readConfig(place.workspace).retention ?? {};
  // Fixes are read from the snapshots, so they are absorbed first.
  withLibrary(paths, { hurry: true }, () => {});
  for (const [name, limit] of [
    ['archive', days],
    ['traces', days],
    ['observer/spending', days],
    ['snapshots', Math.min(days, SNAPSHOT_DAYS)],
  ] as const) {
    for (const file of listFolder(join(paths.folder, name)).map((one) => join(paths.folder, name, one)))
      if ((ageOf(file) ?? 0) > limit * DAY_MS) rmSync(file, { force: true, recursive: true });
  }
  return holdToCap(paths, observationMegabytes);
}

function holdToCap(paths: LearningPaths, megabytes: number): string | undefined {
  const files = [...archiveFiles(paths), ...logFiles(paths)].map((file) => ({
    file,
    size: statSync(file, { throwIfNoEntry: false })?.size ?? 0,
  }));
  let excess = files.reduce((total, { size }) => total + size, -megabytes * 2 ** 20);
  const lost = [];
  for (const { file, size } of files) {
    if (excess <= 0) break;
    rmSync(file, { force: true });
    excess -= size;
    if (!file.endsWith('.gz')) lost.push(basename(file).slice(0, 10));
  }
  if (lost.length === 0) return undefined;
  const days = [...new Set([lost[0], lost.at(-1)])].join(' to ');
  const warning =
    `The observations of ${days} were removed, analysed or not, to stay within ${megabytes} MB. ` +
    'Run "knack observe --now" more often, or raise retention.observationMegabytes.';
  leaveTrace(paths, 'retention', warning);
  return warning;
}
