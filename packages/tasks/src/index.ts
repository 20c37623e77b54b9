// What the plugin and the CLI use. Users get `public.ts`.
export { ledgerOf, parseBudgetFlag } from './agents/budgets';
export { analystOf } from './agents/analyst';
export { askAlone } from './agents/alone';
export { readerFor, schemaFault } from './agents/structured';
export { pathWithTools } from './compile/frame';
export {
  findRecord,
  folderOfRecords,
  nextRecord,
  renderRecord,
  type Shelf,
  type Status,
  withStatus,
} from './decisions/records';
export { examine, examineAgent } from './doctor';
export { agentsOf, type Job, jobFor, prepareJob } from './job';
export { kinds } from './kinds';
export { reportOnPipelines, reportOnRun } from './report/ci';
export { showDiff } from './report/diff';
export { describeSaving } from './report/spending';
export { planMembers, renderPlan, renderPlanEnding } from './report/dry-run';
export { showProgress } from './report/progress';
export { count, formatBytes, formatDuration, labelOf, mark, oneLine, PLAIN, styleFor } from './report/style';
export { renderEnding, renderPart, renderSummary } from './report/summary';
export { editsOf, type PartView, rescueEdits, type RunView, viewOf } from './report/view';
export { applyGiven, extractGiven } from './runs/apply-given';
export { keyPartsOf, saltVariable } from './runs/cache-key';
export { type Invocation, invoke, prepareMembers, produceIfNested } from './runs/invocation';
export { MISS, PROBE } from './runs/nested-nx';
export type { Member } from './runs/origin';
export { outputFolder } from './runs/output-folder';
export { abandonRun, findRun, resumeRun, rollbackRun } from './runs/recover';
export { prepareFile, runFile } from './runs/run-file';
export { runWork } from './runs/work';
export { parseYaml } from './workflow/yaml';
export { type Definition, whyUncached } from './workflow/definition';
export { parseInputFlags } from './workflow/inputs';
export { loadWorkflow } from './workflow/load';
export { workflowSchema } from './workflow/schema';
export { logsOf } from './report/logs';
export * from './pipeline';
export { reviveUndo } from './compile/undo';
