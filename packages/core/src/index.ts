// What our other packages use. Users get `public.ts`.
import { loadDiskRuntime } from './start/load-disk-runtime';

// These packages always need it, and must have it before any task can delete it.
loadDiskRuntime();

export { wasCutOff } from './api';
export { checkGraph, describeGraphProblem, inGraphOrder } from './run/graph';
export { applyChanges, describeMismatches, planChanges } from './patch/apply';
export {
  decodePatch,
  type Edits,
  encodePatch,
  MAX_PATCH_BYTES,
  PatchRefusal,
  whyTooLarge,
} from './patch/format';
export { findHunks } from './patch/line-hunks';
export { type FileMap, mapLines } from './patch/map-lines';
export { mergeLines } from './patch/merge-lines';
export { mergeEdits } from './patch/merge';
export { renderDiff } from './patch/render';
export { listGainingSecrets, recallSecrets } from './patch/secret-places';
export { endProcesses, OWNERS, send } from './process/end';
export { trapSignals } from './process/signals';
export { identify, isSurelyAlive } from './process/table';
export * from './public';
export { CommandError, type EngineCommandOptions, succeeded } from './process/commands';
export { extendContext } from './run/context';
export { type FileChange, isEvent, type TreeRestore } from './journal/events';
export { changesOnlyFiles, listFiles, treeOf, workOf } from './journal/edits';
export {
  childIds,
  childrenOf,
  isLive,
  readRun,
  requireRun,
  runsOf,
  type StoredRun,
  withRunsListed,
} from './journal/history';
export { readJournal } from './journal/journal';
export { holdersOf, tryLock, waitForLock } from './process/lock';
export type { Compensation, EngineOptions, EngineWorkflow, Guard, Refreshed, Restored } from './run/options';
export { resultOf, type TaskReport, totals } from './journal/result';
export { abandonStored, isResumable, resumeStored } from './recovery/resume';
export { collectGarbage } from './journal/retention';
export { startRun } from './start/start';
export { hideKeys, withholdKeys } from './process/keys';
export { noteSecrets, scrubberFor } from './process/secrets';
export type { Execution } from './journal/state';
export type { Landing } from './run/named-edits';
export type { SideCopy, SnapshotId, TaskTree } from './run/task-tree';
export { enclosingRun, findInterrupted, isTreeHeld, refuseIfInterrupted, runWorkingIn } from './journal/turn';
export { rollbackStored } from './recovery/take-over';
export type { Change } from './snapshot/folders';
export { splitByScope } from './snapshot/run-changes';
export { describeTakenBack, dropRescue, readRescue, rescuesOf } from './snapshot/rescue';
export { lastChangeToProducts, productsOf } from './snapshot/stale';
export { isLinkMode } from './snapshot/scan';
export { type Pattern, Scope, toPatterns } from './snapshot/scope';
export { type Snapshot, Tree } from './snapshot/tree';
export { writeChanges } from './snapshot/write';
export type { EngineContext, EngineTask, Environment, Failure, Logger, Metrics, Values } from './task';
export { inScratch } from './process/in-scratch';
export { copyCommit, copyPackages, copyWorkingTree, linkPackages } from './worktree/scratch';
export { whyNotMirrored } from './worktree/fidelity';
export { clearWorktrees } from './worktree/pool';
export { readSide, storeContents } from './patch/sides';
export { describeOutputs, describeUnsettled, type Settled, Settling } from './run/recheck-on-change';
export { reverseChanges } from './snapshot/edits';
export { environmentOfCopy } from './worktree/fill-copy';
export { relocate } from './worktree/ways-back';
export { renderForGit } from './patch/for-git';
