// What our other packages use. Users get `public.ts`.
import { later } from './later';

// These packages always need it, and must have it before any task can delete it.
later();

export {
  type Agent,
  type AgentAbout,
  type AgentCommand,
  AgentError,
  type AgentHealth,
  type AgentRequest,
  type Meter,
  type Usage,
} from './agent';
export { wasCutOff } from './api';
export { checkVersion, listFolder, replaceFile } from './disk';
export { sha256 } from './hash';
export { hasCode, messageOf, Refusal, Suspension, unlessMissing, UsageError } from './errors';
export { checkGraph, describeGraphProblem, inGraphOrder } from './graph';
export { applyChanges, describeMismatches, planChanges } from './patch/apply';
export { decodePatch, type Edits, encodePatch, MAX_PATCH_BYTES } from './patch/format';
export { mergeEdits } from './patch/merge';
export { renderDiff } from './patch/render';
export { describeCommand } from './process/describe';
export { endProcesses, OWNERS, send } from './process/end';
export { trapSignals } from './process/signals';
export { isSurelyAlive } from './process/table';
export * from './public';
export { CommandError, type EngineCommandOptions, succeeded } from './run/commands';
export { extendContext } from './run/context';
export { type FileChange, isEvent, type TreeRestore } from './run/events';
export { listFiles, treeOf, workOf } from './run/guard';
export {
  childIds,
  childrenOf,
  isLive,
  readRun,
  requireRun,
  runsOf,
  type StoredRun,
  withRunsListed,
} from './run/history';
export { readJournal } from './run/journal';
export { holdersOf, tryLock, waitForLock } from './run/lock';
export type { Compensation, EngineOptions, EngineWorkflow, Guard, Refreshed, Restored } from './run/options';
export { resultOf, type TaskReport, totals } from './run/result';
export { abandonStored, isResumable, resumeStored } from './run/resume';
export { collectGarbage } from './run/retention';
export { startRun } from './run/run';
export { noteSecrets, scrubberFor } from './run/secrets';
export type { Execution } from './run/state';
export type { Mark, TaskTree } from './run/task-tree';
export { enclosingRun, isTreeHeld, refuseIfInterrupted, runWorkingIn } from './run/turn';
export { rollbackStored } from './run/undo';
export type { Change } from './snapshot/folders';
export { askGit } from './snapshot/git';
export { splitByScope } from './snapshot/ledger';
export { ancestorsOf, isWithin } from './snapshot/names';
export { dropRescue, readRescue, rescuesOf } from './snapshot/rescue';
export { productsOf } from './snapshot/stale';
export { type Pattern, Scope, toPatterns } from './snapshot/scope';
export { type Snapshot, Tree, treePath } from './snapshot/tree';
export { writeChanges } from './snapshot/write';
export { fileNameOf, runFolder, treeFolder } from './state-layout';
export type { EngineContext, EngineTask, Environment, Failure, Metrics, Values } from './task';
export { copyCommit, copyWorkingTree, inScratch, linkPackages } from './worktree/scratch';
export { whyNotMirrored } from './worktree/fidelity';
export { clearWorktrees } from './worktree/pool';
export { readMemory, saltsOf, updateMemory } from './memory';
