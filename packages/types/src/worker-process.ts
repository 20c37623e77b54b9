import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { packageRoot } from '#config';
import { endProcesses, hideKeys, OWNERS, type TaskContext } from '#core';
import { messageOf } from '#disk';
import type { Reply, Request } from './worker/protocol';

const KEPT_OF_STDERR = 2000;

export type WorkerContext = Pick<TaskContext, 'runId' | 'env' | 'logger' | 'signal'>;

/** The worker, seen from its parent. It takes one request at a time. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly death: Promise<never>;
  private ending?: Promise<void>;
  private readonly endOnAbort = () => void this.end();

  constructor(private readonly context: WorkerContext) {
    const { env, runId, signal } = context;
    // A run ends all that bears its id, also when it recovers from a crash.
    const owners = [env[OWNERS], `${runId}:types:`].filter(Boolean).join(',');
    this.child = fork(join(packageRoot(), 'dist/packages/types/src/worker/main.js'), [String(process.pid)], {
      env: { ...env, ...hideKeys(), [OWNERS]: owners },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      detached: process.platform !== 'win32',
    });
    context.logger.debug('started the TypeScript worker', { worker: this.child.pid });
    signal.addEventListener('abort', this.endOnAbort);

    let stderr = '';
    this.child.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk).slice(-KEPT_OF_STDERR)));
    this.death = new Promise((_, reject) => {
      this.child.on('error', reject);
      this.child.once('exit', (code, signalName) => {
        if (stderr) context.logger.debug(`the TypeScript worker said: ${stderr}`);
        reject(new Error(`its process ended with ${signalName ?? `code ${code}`}`));
      });
    });
    // It is reported by the next request, if there is one.
    this.death.catch(() => {});
  }

  /** Rejects if the process dies, or takes too long. */
  async ask(request: Request, patienceMs: number): Promise<Reply> {
    let timer: NodeJS.Timeout | undefined;
    const reply = new Promise<Reply>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`it gave no answer in ${patienceMs / 1000} s`)), patienceMs);
      this.child.once('message', resolve).send(request);
    });
    try {
      return await Promise.race([this.death, reply]);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Ends its whole group, which has TypeScript 7's native process too. */
  end(): Promise<void> {
    const { signal, logger } = this.context;
    signal.removeEventListener('abort', this.endOnAbort);
    const groups = this.child.pid === undefined ? [] : [this.child.pid];
    this.ending ??= endProcesses({ groups }).then(
      () => undefined,
      (error: unknown) => logger.warn(messageOf(error)),
    );
    return this.ending;
  }
}
