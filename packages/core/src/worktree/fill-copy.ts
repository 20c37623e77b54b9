// Makes a pooled copy stand in for the user's tree.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { GIT_LOCATION_VARIABLES, onDisk } from '#disk';
import type { WorktreeRequest } from '../run/options';
import type { Snapshot, Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { Environment } from '../task';
import { bringIgnored } from './ignored-files';
import type { Lease } from './pool';
import { cloneRepository } from './repository';
import { relocateThroughLinks } from './ways-back';

interface Filling {
  lease: Lease;
  /** Its files go into the copy. */
  content: Snapshot;
  /** Of the user's tree as it is now, for its repository and its ignored files. */
  snapshot: Snapshot;
  request: WorktreeRequest;
}

/** Gives the ignored paths that are links to the user's. */
export function fillCopy(tree: Tree, { content, ...bringing }: Filling): Promise<string[]> {
  cloneRepository(tree, bringing.snapshot);
  return bringIgnored(tree, { ...bringing, leftovers: fillFiles(tree, content) });
}

/** Makes the files that snapshots cover equal to `content`. Gives the ignored paths that were there. */
export function fillFiles(tree: Tree, content: Snapshot): string[] {
  const found = tree.snapshot({ like: content });
  const changes = tree.folders.diff(found.tree, content.tree);
  // Ignored leftovers would keep alive a folder that has to go.
  for (const { path, before, after } of changes) {
    if (before?.type === 'folder' && after?.type !== 'folder')
      rmSync(onDisk(tree.root, path), { recursive: true, force: true });
  }
  const [obstacle] = writeChanges(tree, changes, { durable: false });
  if (obstacle) throw new Error(`The worktree's ${obstacle.path} could not be written: ${obstacle.reason}`);
  return found.ignored;
}

/** PATH, `npm_config_local_prefix` and their like would lead tools back to the user's tree. */
export function environmentOfCopy(
  { origin, root }: Pick<Tree, 'origin' | 'root'>,
  env: Readonly<Environment>,
): Environment {
  const moved = Object.entries(env)
    .filter(([name]) => !GIT_LOCATION_VARIABLES.includes(name))
    .map(([name, value]) => [
      name,
      value && !/^(KNACK_|HOME$|TMPDIR$)/.test(name) ? relocateThroughLinks(value, origin, root) : value,
    ]);
  return {
    ...(Object.fromEntries(moved) as Environment),
    // A daemon would outlive the run, and watch a folder that nobody is using.
    NX_DAEMON: 'false',
    // Nx 24 would share the user's cache. A pass that rests on the copy's ignored files must not be replayed there.
    NX_CACHE_DIRECTORY: '.nx/cache',
    NX_WORKSPACE_DATA_DIRECTORY: '.nx/workspace-data',
    // pnpm 11 would take the copied packages for another folder's, and install them all again before a script.
    pnpm_config_verify_deps_before_run: 'false',
    GIT_CEILING_DIRECTORIES: dirname(root),
  };
}
