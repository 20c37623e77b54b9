export { applyGiven, extractGiven } from './recover/apply-given';
export { keyPartsOf, cacheBusterVariable } from './cache/key';
export { PROBE } from './cache/targets';
export {
  findRecord,
  folderOfRecords,
  nextRecord,
  renderRecord,
  type Shelf,
  type Status,
  withStatus,
} from './decisions/records';
export {
  type Invocation,
  invoke,
  invokeFile,
  prepareProjects,
  produceIfNested,
} from './orchestrate/invocation';
export { abandonRun, resumeRun, rollbackRun } from './recover/recover';
export { planProjects, renderPlan, renderPlanEnding } from './dry-run/plan';
export { beginTurn, endTurn, GATE_MARK } from './guard/gate';
export { annotateFindings, type GuardRequest, judgeBranch, renderGuardReport } from './guard/judge-branch';
