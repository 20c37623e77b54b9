// A program of its own, as the workspace's TypeScript may need much memory, crash or hang.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { answerRequest } from './answer';
import type { Request } from './protocol';

const parentPid = Number(process.argv[2]);
new Worker(join(__dirname, 'watch-parent.js'), { workerData: parentPid }).unref();

process.on('message', (request: Request) => process.send?.(answerRequest(request)));
process.on('disconnect', () => process.exit());
