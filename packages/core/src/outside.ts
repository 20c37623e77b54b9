// What `later()` gives.
export { makePrivateFolder } from '#disk';
export { describeCommand } from '#disk';
export { identify } from './process/table';
export { CommandError, Commands, succeeded } from './run/commands';
export { listFiles, workOf } from './run/guard';
export { childIds, childrenOf, liveHere, requireRun } from './journal/history';
export { Journal } from './journal/journal';
export { StructuredLog } from './journal/logs';
export { openRun, reopen } from './run/open';
export { resumeStored } from './recovery/resume';
export { retainAfter } from './journal/retention';
export { scrubberFor } from './run/secrets';
export { TaskTree } from './run/task-tree';
export { markUnfinished } from './run/turn';
export { toPatterns } from './snapshot/scope';
export { treePath } from './snapshot/tree';
export { moveIntoWorktree } from './worktree/move-in';
