import { runFolder } from '#disk';
import { listFiles, workOf } from '../journal/edits';
import { childrenOf, liveHere } from '../journal/history';
import { Journal } from '../journal/journal';
import { StructuredLog } from '../journal/logs';
import { markUnfinished } from '../journal/turn';
import { identify } from '../process/table';
import type { Storage } from '../run/storage';
import { Tree } from '../snapshot/tree';

interface StorageRequest {
  stateDir: string;
  root: string;
  runId: string;
  tree?: Tree;
  rollBackNested: Storage['rollBackNested'];
  onLogLost(error: unknown): void;
}

/** Opens the journal and the log of a run that this process is about to drive. */
export function openStorage({
  stateDir,
  root,
  runId,
  tree,
  rollBackNested,
  onLogLost,
}: StorageRequest): Storage {
  const folder = runFolder(stateDir, runId);
  const journal = new Journal(folder);
  const log = new StructuredLog(folder, runId, onLogLost);
  liveHere.add(runId);
  return {
    stateDir,
    folder,
    tree,
    owner: identify(process.pid),
    append: (records, sync) => journal.append(records, sync),
    log: (level, message, fields) => log.log(level, message, fields),
    listNested: (parent) => childrenOf(stateDir, parent),
    rollBackNested,
    listEdits(state) {
      if (!tree) return undefined;
      const { inside, outside, saved } = workOf(tree, state);
      return { changes: listFiles(inside), inside, outside, saved };
    },
    markFinished: () => markUnfinished(stateDir, root, runId, false),
    close() {
      liveHere.delete(runId);
      log.close();
      journal.close();
    },
  };
}
