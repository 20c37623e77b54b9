import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { clearWorktrees, collectGarbage } from '#core';
import { forgetOld } from '#learning';
import { configuration } from '#store';
import { count, formatBytes } from '#tasks';
import type { Flags } from '../flags';
import { here, printJson } from '../output';
import { positive } from '../flags';

export function addGc(program: Command): void {
  program
    .command('gc')
    .description('remove old runs, their snapshots and idle worktrees; never an unfinished run')
    .option('--keep <count>', 'keep this many finished runs; default: the configured retention', positive)
    .option('--rescues', 'also remove every rescue, which may hold the only copy of something you typed')
    .action(async ({ json, keep, rescues }: Flags & { keep?: number; rescues?: boolean }) => {
      const place = here();
      const retention = {
        ...configuration().readConfig(place.workspace).retention,
        ...(keep && { runs: keep }),
      };
      const onWait = (runId: string) => process.stderr.write(`Waiting for run ${runId} to end.\n`);
      const collected = existsSync(place.stateDir)
        ? await collectGarbage(place, { retention, rescues, onWait })
        : { removedRuns: 0, freedBytes: 0, keptRuns: 0, keptRescues: 0 };
      const warning = forgetOld(place);
      if (warning) process.stderr.write(`${warning}\n`);
      const removedWorktrees = clearWorktrees(place.pool, place.root);
      if (json) return printJson({ ...collected, removedWorktrees });
      process.stdout.write(
        `Removed ${count(collected.removedRuns, 'run')} (${formatBytes(collected.freedBytes)}) and ${count(removedWorktrees, 'worktree')}. ` +
          `Kept ${count(collected.keptRuns, 'run')} and ${count(collected.keptRescues, 'rescue')}.\n`,
      );
    });
}
