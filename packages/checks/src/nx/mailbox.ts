import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readIfThere, replaceFile, sha256 } from '#disk';
import type { Task } from './refs';

const MAILBOXES = '.nx/workspace-data/knack-task-results';

/** What the hook writes of one task that ended. */
export interface TaskMessage extends Task {
  passed: boolean;
  cached: boolean;
  exitCode: number;
  durationMs: number;
  /** Plain text, scrubbed. */
  output: string;
}

/**
 * Runs an Nx command, and gives what our post-task hook saw of its tasks, or nothing if the hook did not run.
 * The two meet by the command's arguments: under the daemon, the environment is shared between commands.
 */
export async function collectTaskResults<Result>(
  workspace: string,
  args: string[],
  run: () => Promise<Result>,
): Promise<{ result: Result; tasks?: TaskMessage[] }> {
  const mailbox = join(workspace, MAILBOXES, `${addressOf(args)}-${randomUUID()}`);
  // With no nx.json there is no hook, and git may not ignore the folder.
  if (!existsSync(join(workspace, 'nx.json'))) return { result: await run() };
  mkdirSync(mailbox, { recursive: true });
  try {
    const result = await run();
    const text = readIfThere(join(mailbox, 'results.json'));
    return { result, tasks: text === undefined ? undefined : (JSON.parse(text) as TaskMessage[]) };
  } finally {
    rmSync(mailbox, { recursive: true, force: true });
  }
}

/** The hook's side. It writes nothing unless we are waiting for this very command. */
export function reportTaskResults(workspace: string, args: string[], results: () => TaskMessage[]): void {
  for (const name of listFolder(join(workspace, MAILBOXES))) {
    if (!name.startsWith(addressOf(args))) continue;
    replaceFile(join(workspace, MAILBOXES, name, 'results.json'), JSON.stringify(results()), {
      durable: false,
    });
  }
}

function addressOf(args: string[]): string {
  return sha256(JSON.stringify(args)).slice(0, 16);
}
