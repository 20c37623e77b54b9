export { checkAllowFlags, writeHealWorkflow } from './heal';
export { cannotWrite } from './isolation';
export { isMarked, mayBePromoted, mustPropose } from './must-propose';
export type { PreparedProject } from './prepared-project';
export { type FileRequest, prepareFile, runInPlace } from './run-file';
export { remember, runWork, workFor, type WorkMode } from './run-work';
export { remainingMs, usualDurations } from './stored/durations';
export { findRun } from './stored/find-run';
export { checkedOf, markChecked } from './stored/joint-pass';
export {
  type ApplyOrigin,
  type CacheMiss,
  type Decision,
  type EditSource,
  engineOptions,
  type InvocationOptions,
  type InvocationOrigin,
  type Origin,
  originOf,
  type ProjectRun,
  type Proposal,
  type WorkOrigin,
} from './stored/origin';
export { addPass, Passes } from './stored/passes';
export {
  type Notes,
  projectIdOf,
  type ProjectNote,
  runsByProject,
  shortfallOf,
  statusOfInvocation,
  statusOfProject,
} from './stored/project-runs';
export { readPatchText, readSource } from './stored/source';
export { type Spending, spendingOf } from './stored/spending';
export { isStoppedRepair, requestAgain } from './stored/stopped-repair';
export { gatherSaid, readSaid, type Said } from './stored/remarks';
