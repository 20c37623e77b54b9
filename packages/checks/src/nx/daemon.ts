// Nx's daemon starts its own successor when a lockfile changes. An Nx command that ends just then starts a second
// one, and fails as the two daemons end each other.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '#core';
import { changedAt } from '../packages/install';
import { installationAt } from '../packages/installation';
import { mayHaveDaemon } from './environment';

/** Time enough for a daemon to notice a change, and for its successor to listen. */
const CALM_MS = 1000;
const PATIENCE_MS = 20_000;

/** Does some work under an Nx command, and returns only once that command's daemon is there again. */
export async function outlastingRestart<T>(
  workspace: string,
  env: Readonly<Environment>,
  work: () => Promise<T>,
): Promise<T> {
  const record = resolve(
    workspace,
    env.NX_WORKSPACE_DATA_DIRECTORY ?? '.nx/workspace-data',
    'd/server-process.json',
  );
  const lockedAt = () => changedAt(installationAt(workspace, workspace)?.lockfile ?? '');
  if (!mayHaveDaemon(workspace, env) || changedAt(record) === 0) return work();

  const before = lockedAt();
  const result = await work();
  const isCalm = () =>
    changedAt(record) > 0 && Date.now() - Math.max(changedAt(record), lockedAt()) > CALM_MS;
  const deadline = Date.now() + PATIENCE_MS;
  while (lockedAt() !== before && !isCalm() && Date.now() < deadline) await sleep(50);
  return result;
}
