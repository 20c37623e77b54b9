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
export { type Invocation, invoke, prepareProjects, produceIfNested } from './orchestrate/invocation';
export type { ProjectRun } from './state/origin';
export { runWork } from './propose/work';
export { abandonRun, findRun, resumeRun, rollbackRun } from './recover/recover';
export { reportOnPipelines } from './ci/pipelines';
export { reportOnRun } from './ci/run';
export { unifiedDiffOf, showDiff } from './report/diff';
export { planProjects, renderPlan, renderPlanEnding } from './report/dry-run';
export { followLogs, logsOf, readLog, type TaskLog } from './report/logs';
export { showProgress } from './report/progress';
export { describeSaving } from './state/spending';
export { renderEnding, renderProject, renderSummary } from './report/summary';
export { editsOf, type ProjectView, rescueEdits, type RunView, viewOf } from './report/view';
export { writeHealWorkflow } from './heal';
export { type FileRequest, prepareFile, runFile } from './run-file';
export { beginTurn, endTurn, GATE_MARK } from './guard/gate';
export { annotateFindings, type GuardRequest, judgeBranch, renderGuardReport } from './guard/judge-branch';
export { renderByRule, splitByRule } from './report/by-rule';
