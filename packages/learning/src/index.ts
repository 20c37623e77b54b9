export { installHooks, uninstallHooks } from './clients/install';
export { renderInstinct } from './instincts/file';
export type { StoredInstinct } from './instincts/library';
export { rulesOf } from './instincts/rules';
export { inForce } from './instincts/scopes';
export { examineLearning } from './curate/doctor';
export { evolve } from './curate/evolve';
export { exportBlock, exportText, writeUserFile } from './curate/export';
export { importInstincts } from './curate/import';
export {
  approveInstinct,
  findInstinct,
  listFixes,
  listInstincts,
  pruneInstincts,
  rejectInstinct,
} from './curate/manage';
export { listWorkspaces } from './curate/projects';
export { promoteInstincts } from './curate/promote';
export { recordedFix } from './curate/recorded-fix';
export { type Filter, select } from './curate/select';
export * from './observer';
export { type LearningPaths, findLearningPaths, learningPathsOf } from './record/paths';
export type { Problem } from './record/observation';
export { type RecalledRule, recallRules } from './recall/rules';
export { type CounterExample, note, type WorkflowFix, type Tally } from './record/ledger';
export { learnFromTranscripts } from './pair/past';
export { problemOf } from './pair/problem';
export { forgetOld } from './retention/forget';
export { recall, show } from './recall/recall';
export { commandsOf, planEdit } from './recall/replay';
export { fenced } from './instincts/markdown';
