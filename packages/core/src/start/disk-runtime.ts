// All that a run with a state folder needs beyond a run in memory.
import { loadProcessRuntime } from '../process/load-runtime';

loadProcessRuntime();

export { childIds, requireRun } from '../journal/history';
export { resumeStored } from '../recovery/resume';
export { rollbackStored } from '../recovery/take-over';
export { toPatterns } from '../snapshot/scope';
export { startOnDisk } from './on-disk';
