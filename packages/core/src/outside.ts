// What `later()` gives.
export { makePrivateFolder } from './disk';
export { describeCommand } from './process/describe';
export { identify } from './process/table';
export { CommandError, Commands, succeeded } from './run/commands';
export { listFiles, workOf } from './run/guard';
export { childIds, childrenOf, liveHere, requireRun } from './run/history';
export { Journal } from './run/journal';
export { StructuredLog } from './run/logs';
export { openRun, reopen } from './run/open';
export { resumeStored } from './run/resume';
export { retainAfter } from './run/retention';
export { scrubberFor } from './run/secrets';
export { TaskTree } from './run/task-tree';
export { markUnfinished } from './run/turn';
export { toPatterns } from './snapshot/scope';
export { treePath } from './snapshot/tree';
export { moveIntoWorktree } from './worktree/move-in';
