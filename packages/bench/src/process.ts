import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { InputError, packageRoot } from '#config';
import { endProcesses, type Environment, OWNERS } from '#core';
import type { Methods } from './worker';

/** The code under test failed. */
export class BenchmarkError extends InputError {
  override name = 'BenchmarkError';
}

/** A fresh Node process for a benchmark, seen from its parent. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly owner = randomUUID();
  private readonly died: Promise<never>;

  constructor(
    cwd: string,
    env: Environment,
    private readonly signal: AbortSignal,
  ) {
    this.child = fork(join(packageRoot(), 'dist/packages/bench/src/worker.js'), {
      cwd,
      env: { ...env, [OWNERS]: [env[OWNERS], this.owner].filter(Boolean).join(',') },
      execArgv: ['--expose-gc'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      detached: process.platform !== 'win32',
      signal,
      killSignal: 'SIGKILL',
    });
    let said = '';
    this.child.stderr?.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-2000)));
    this.died = new Promise((_, reject) => {
      this.child.on('error', reject);
      this.child.once('exit', (code, name) =>
        reject(new BenchmarkError(`its process ended with ${name ?? code}\n${said}`.trim())),
      );
    });
    this.died.catch(() => {});
  }

  async call<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>) {
    this.signal.throwIfAborted();
    type Reply = { value: Awaited<ReturnType<Methods[Name]>>; error?: string };
    const reply = new Promise<Reply>((resolve) => this.child.once('message', resolve).send([name, ...args]));
    const { value, error } = await Promise.race([reply, this.died]);
    if (error !== undefined) throw new BenchmarkError(error);
    return value;
  }

  async end(): Promise<void> {
    if (this.child.pid) await endProcesses({ groups: [this.child.pid], owner: this.owner });
  }
}
