// Finishes what a killed run had begun with the ignored files.
import { join } from 'node:path';
import { type EngineContext, findInterrupted, isSurelyAlive, isTreeHeld } from '#core';
import { listFolder, type WorkspacePaths } from '#disk';
import { recoverDotenv } from './dotenv-aside';
import { doubtsOf, takePutBack } from './doubts';
import {
  listCalls,
  locateRecords,
  readDoubts,
  recordDoubts,
  removeCallsAndBackups,
  removeUnusedBackups,
} from './records';
import { bringBackAfterCrash } from './set-aside';
import { settleCall } from './watch-agent';

/** Before any run: takes on the doubts that a crash has left, and clears away what no run needs. */
export function inheritRecords(place: WorkspacePaths): void {
  recoverDotenv(place);
  const { stateDir, root, workspace } = place;
  if (listFolder(locateRecords(place)).length === 0) return;
  const hasCrashed = findInterrupted(stateDir, root) !== undefined;
  const isIdle = !isTreeHeld(stateDir, root) && !hasCrashed;
  if (isIdle) removeCallsAndBackups(place);

  const record = readDoubts(place);
  if (!record || isSurelyAlive(record.owner)) return;
  const inherited = record.doubts.filter(({ isInherited }) => isInherited || hasCrashed);
  if (inherited.length > 0) doubtsOf(workspace).inherit(inherited, place);
  else if (isIdle) recordDoubts(place, []);
}

/** The processes of the run that died have been ended. */
export function settleCrash(place: WorkspacePaths, context: EngineContext, diedAt: number): void {
  const { tree, runId } = context;
  bringBackAfterCrash(doubtsOf(place.workspace), context);
  if (tree) {
    for (const call of listCalls(place, runId))
      settleCall(call, { tree, workspace: join(tree.root, call.workspace), context }, diedAt);
  }
  // No later call of an agent answers for these.
  takePutBack(place.workspace);
  removeUnusedBackups(place);
}
