import { rmSync, statSync, utimes } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder, messageOf, randomHex, readFileText, Refusal, replaceFile, unlessMissing } from '#disk';
import { identify, isAlive, type ProcessIdentity } from './table';

const HEARTBEAT_MS = 5000;
/** How long a holder on another machine, whose process we cannot see, may be silent. */
export const SILENCE_MS = 120_000;

interface Holder {
  owner: ProcessIdentity;
  runId?: string;
}

export interface Lock {
  /** Tells those who wait which run holds the lock. */
  name(runId: string): void;
  release(): void;
}

/**
 * Each contender adds a file of its own to the folder, and holds the lock if it then sees no other live
 * one. No file is ever shared, so clearing a dead process's cannot race with a live one's claim.
 */
export function tryLock(folder: string): Lock | undefined {
  if (holdersOf(folder).length > 0) return undefined;
  const file = join(folder, `${randomHex(16)}.json`);
  const owner = identify(process.pid);
  const write = (holder: Holder) => replaceFile(file, JSON.stringify(holder), { durable: false });
  write({ owner });
  if (holdersOf(folder).length > 1) return void rmSync(file);
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return {
    name: (runId) => write({ owner, runId }),
    release() {
      clearInterval(heartbeat);
      rmSync(file, { force: true });
    },
  };
}

export async function waitForLock(
  folder: string,
  signal: AbortSignal,
  onWait: (holder: Holder) => void,
): Promise<Lock> {
  for (let told = false; ; await sleep(20 + Math.random() * 80)) {
    if (signal.aborted) throw new Refusal(`The run did not start: ${messageOf(signal.reason)}.`);
    const lock = tryLock(folder);
    if (lock) return lock;
    const holder: Holder | undefined = told ? undefined : holdersOf(folder).find(({ runId }) => runId);
    if (holder) onWait(holder);
    told ||= holder !== undefined;
  }
}

/** The live claims. Those of dead processes are cleared on the way. */
export function holdersOf(folder: string): Holder[] {
  return listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const file = join(folder, name);
      const holder = unlessMissing(() => readClaim(file));
      if (!holder) rmSync(file, { force: true });
      return holder ?? [];
    });
}

function readClaim(file: string): Holder | undefined {
  const text = readFileText(file);
  // A claim is not synced, so a power cut can leave one empty.
  if (!text.endsWith('}')) return undefined;
  const holder = JSON.parse(text) as Holder;
  return (isAlive(holder.owner) ?? Date.now() - statSync(file).mtimeMs < SILENCE_MS) ? holder : undefined;
}
