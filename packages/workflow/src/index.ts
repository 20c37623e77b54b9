export { askAlone } from './agents/alone';
export { analystOf } from './agents/analyst';
export { spendingLogOf, limitsOf, parseBudgetFlag } from './agents/budgets';
export { readerFor, schemaFault } from './agents/structured';
export { runWritten } from './commands/script';
export { compileFinalChecks, findFailingCheck } from './compile/final-checks';
export { hasItemChecks } from './compile/foreach';
export { contextIn, lookupIn, pathWithTools, workspaceOf } from './compile/frame';
export { itemChecksOf, outermostLevel } from './compile/graph';
export { refuseUnknownTargets, targetsNamedBy, whyNothingAffected } from './compile/known-targets';
export { reviveUndo } from './compile/undo';
export { compileWorkflow, explainWith, outermostSite } from './compile/workflow';
export { asText, renderText } from './expression/evaluate';
export {
  type CheckEntry,
  type Definition,
  checksWorkspace,
  definitionsIn,
  entriesIn,
  filesOf,
  isTreeCheck,
  listTreeChecks,
  runsChecks,
  type TaskEntry,
  useOfBase,
  whyUncached,
} from './file/definition';
export { parseInputFlags } from './fields/inputs';
export { loadWorkflow } from './file/load';
export { workflowSchema } from './file/schema';
export {
  agentsOf,
  callersOf,
  type Job,
  jobFor,
  patternsOf,
  type PreparedJob,
  prepareJob,
  sourcesOf,
} from './job/prepare';
export { findReads } from './job/reads';
