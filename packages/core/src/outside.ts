// What `later()` gives.
export { makePrivateFolder } from '#disk';
export { describeCommand } from '#disk';
export { identify } from './process/table';
export { CommandError, Commands, succeeded } from './process/commands';
export { listFiles, workOf } from './run/run-tree';
export { childIds, childrenOf, liveHere, requireRun } from './journal/history';
export { Journal } from './journal/journal';
export { StructuredLog } from './journal/logs';
export { openRun, reopen } from './start/open';
export { resumeStored } from './recovery/resume';
export { retainAfter } from './journal/retention';
export { scrubberFor } from './process/secrets';
export { TaskTree } from './run/task-tree';
export { markUnfinished } from './journal/turn';
export { toPatterns } from './snapshot/scope';
export { treePath } from './snapshot/tree';
export { moveIntoWorktree } from './worktree/move-in';
