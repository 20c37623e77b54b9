import { join, relative } from 'node:path';
import { sha256 } from './hash';

/** What belongs to one working tree: its lock, snapshots and rescues. It follows a repository that is moved. */
export function treeFolder(stateDir: string, root: string): string {
  return join(stateDir, 'trees', sha256(relative(stateDir, root)).slice(0, 16));
}

export function treeLockFolder(stateDir: string, root: string): string {
  return join(treeFolder(stateDir, root), 'lock');
}

export function runFolder(stateDir: string, runId: string): string {
  return join(stateDir, 'runs', runId);
}

export function taskLogFile(folder: string, taskId: string): string {
  return join(folder, 'logs', `${fileNameOf(taskId)}.log`);
}

export function taskArtifactFolder(folder: string, taskId: string): string {
  return join(folder, 'artifacts', fileNameOf(taskId));
}

/** An id is never a path. Distinct ids give distinct names. */
export function fileNameOf(id: string): string {
  const safe = id.replace(/[^\w-]/g, '_').slice(0, 80);
  return safe === id ? id : `${safe}-${sha256(id).slice(0, 6)}`;
}
