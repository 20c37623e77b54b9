import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { askGit, listFolder, readJsonLines, replaceFile, sha256, treePath, type WorkspacePaths } from '#disk';
import { type LearningPaths, userFolder } from './paths';
import { ageOf } from './wake';

const VERSION = 1;
const FRESH_MS = 3_600_000;

/** One clone of a workspace. Its `id` is the same in every clone and worktree. */
interface Clone extends WorkspacePaths {
  id: string;
  name: string;
  remote?: string;
  lastSeen: string;
}

/** By its remote, or else its first commit, or else where its state is. */
export function identityOf({
  root,
  workspace,
  stateDir,
}: WorkspacePaths): Pick<Clone, 'id' | 'name' | 'remote'> {
  const git = (...args: string[]) =>
    existsSync(join(root, '.git')) ? askGit(root, args)?.trim().split('\n').at(-1) || undefined : undefined;
  const url = git('config', '--get', 'remote.origin.url');
  const isPath = url !== undefined && !/^(?!file:)\w+:\/\/|^[^/]{2,}:(?!\/\/)/.test(url);
  const remote = url === undefined || isPath ? undefined : normalised(url);
  const origin = remote ?? git('rev-list', '--max-parents=0', '--first-parent', 'HEAD') ?? stateDir;
  const folder = treePath(root, workspace);
  return {
    id: sha256(folder ? `${origin}/${folder}` : origin).slice(0, 12),
    name: basename(folder || remote || root),
    remote,
  };
}

/** Each clone has a file of its own, so that none can overwrite another's entry. */
export function register(place: WorkspacePaths): void {
  const { root, workspace, stateDir, pool } = place;
  const file = join(folderOf(), `${sha256(`${stateDir}\n${treePath(root, workspace)}`).slice(0, 16)}.json`);
  if ((ageOf(file) ?? Infinity) < FRESH_MS) return;
  const clone: Clone = {
    ...identityOf(place),
    root,
    workspace,
    stateDir,
    pool,
    lastSeen: new Date().toISOString(),
  };
  try {
    replaceFile(file, JSON.stringify({ version: VERSION, ...clone }), { durable: false });
  } catch {
    // A home that cannot be written, as in a sandbox, only keeps this workspace out of the list.
  }
}

/** Those that are still there, the latest first. */
export function listClones(): Clone[] {
  return listFolder(folderOf())
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJsonLines<Clone>(join(folderOf(), name), VERSION))
    .filter(({ workspace }) => existsSync(workspace))
    .sort((a, b) => b.lastSeen.localeCompare(a.lastSeen));
}

export function hasLearned({ folder, workspace }: LearningPaths): boolean {
  return existsSync(folder) || existsSync(join(workspace, '.knack/instincts'));
}

/** With no credentials, scheme or ending, so that the SSH and HTTPS addresses of one repository are one. */
function normalised(url: string): string {
  return url
    .replace(/^(?:[^@/]+@)?([^:/]+):(?!\/\/)\/?/, '$1/')
    .replace(/^\w+:\/\/(?:[^/]*@)?([^/:]+)(?::(?:22|443))?/, '$1')
    .replace(/[?#].*/, '')
    .replace(/(?:\.git)?\/*$/, '')
    .toLowerCase();
}

function folderOf(): string {
  return join(userFolder(), 'workspaces');
}
