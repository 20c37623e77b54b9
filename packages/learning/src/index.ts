export { installHooks, uninstallHooks } from './clients/install';
export { CLIENTS } from './clients/known';
export { renderInstinct } from './instincts/file';
export type { Known } from './instincts/library';
export { inForce } from './instincts/scopes';
export { examineLearning } from './library/doctor';
export { evolve } from './library/evolve';
export { exportBlock, exportText, writeUserFile } from './library/export';
export { importInstincts } from './library/import';
export {
  approveInstinct,
  findInstinct,
  listFixes,
  listInstincts,
  pruneInstincts,
  rejectInstinct,
} from './library/manage';
export { listWorkspaces } from './library/projects';
export { promoteInstincts } from './library/promote';
export { recordedFix } from './library/recorded-fix';
export { type Filter, select } from './library/select';
export * from './observer';
export { type Home, homeOf, storedHome } from './observe/home';
export type { Problem } from './observe/observation';
export { note, type Repair, type Tally } from './pair/ledger';
export { learnFromTranscripts } from './pair/past';
export { problemOf } from './pair/problem';
export { forgetOld } from './retention';
export { recall, show } from './use/recall';
export { commandsOf, planEdit } from './use/replay';
