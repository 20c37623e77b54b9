import { existsSync } from 'node:fs';
import { configuration } from '#config';
import { clearWorktrees, collectGarbage } from '#core';
import { forgetOld } from '#learning';
import { count, formatBytes } from '#terminal';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export async function gc({
  json,
  keep,
  rescues,
}: Flags & { keep?: number; rescues?: boolean }): Promise<void> {
  const place = here();
  const retention = {
    ...configuration().readConfig(place.workspace).retention,
    ...(keep && { runs: keep }),
  };
  const onWait = (runId: string) => process.stderr.write(`Waiting for run ${runId} to end.\n`);
  const { removedTrees, ...collected } = existsSync(place.stateDir)
    ? await collectGarbage(place, { retention, rescues, onWait })
    : { removedRuns: 0, freedBytes: 0, keptRuns: 0, keptRescues: 0, removedTrees: [] };
  const removedWorktrees = clearWorktrees(place.pool, [place.root, ...removedTrees]);
  const warning = forgetOld(place);
  if (warning) process.stderr.write(`${warning}\n`);
  if (json) return printJson({ ...collected, removedWorktrees });
  process.stdout.write(
    `Removed ${count(collected.removedRuns, 'run')} (${formatBytes(collected.freedBytes)}) and ${count(removedWorktrees, 'worktree')}. ` +
      `Kept ${count(collected.keptRuns, 'run')} and ${count(collected.keptRescues, 'rescue')}.\n`,
  );
}
