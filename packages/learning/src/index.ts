export { CLIENTS, installHooks, uninstallHooks } from './clients/install';
export { renderInstinct } from './instincts/file';
export type { Known } from './instincts/library';
export {
  approveInstinct,
  examineLearning,
  findInstinct,
  listFixes,
  listInstincts,
  rejectInstinct,
} from './manage';
export { type Home, homeOf } from './observe/home';
export type { Problem } from './observe/observation';
export { note, type Repair, type Tally } from './pair/ledger';
export { learnFromTranscripts } from './pair/past';
export { problemOf } from './pair/problem';
export { forgetOld } from './retention';
export { recall, show } from './use/recall';
export { commandsOf, planEdit } from './use/replay';
