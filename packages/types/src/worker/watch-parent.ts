// A thread of its own: while TypeScript is busy, the main thread cannot notice that the parent was killed.
import { workerData as parentPid } from 'node:worker_threads';

const INTERVAL_MS = 500;

setInterval(() => {
  if (process.ppid !== parentPid) process.kill(-process.pid, 'SIGKILL');
}, INTERVAL_MS);
