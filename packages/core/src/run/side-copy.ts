// A pooled copy in which a task lets a program edit, while the run stays in the user's tree.
import { join, resolve } from 'node:path';
import { treePath } from '#disk';
import type { EngineCommandOptions } from '../process/commands';
import { extendContext } from './context';
import type { WorktreeRequest } from './options';
import { type Snapshot, Tree } from '../snapshot/tree';
import type { Environment, TaskContext } from '../task';
import { environmentOfCopy, fillCopy } from '../worktree/fill-copy';
import { linkPackagesAbove } from '../worktree/ignored-files';
import { leaseWorktree } from '../worktree/pool';
import { turnLinksInward } from '../worktree/ways-back';

export type CopyRequest = Pick<WorktreeRequest, 'pool' | 'linksPackages' | 'trustsPackagesOf'>;

interface OpenCopy {
  tree: Tree;
  /** The ignored paths that are links to the user's. */
  linked: string[];
  forgetPackages(): void;
  release(): void;
}

/** It has the files of the snapshot, and all the ignored ones that a program may look for. */
export async function openSideCopy(origin: Tree, snapshot: Snapshot, given: CopyRequest): Promise<OpenCopy> {
  const lease = leaseWorktree(given.pool, origin.root);
  try {
    const tree = new Tree(origin.stateDir, origin.root, lease.root);
    const request: WorktreeRequest = { ...given, copy: [], bringsAll: true };
    const linked = await fillCopy(tree, { lease, content: snapshot, snapshot, request });
    turnLinksInward(tree, snapshot.tree);
    linkPackagesAbove(tree);
    return { tree, linked, forgetPackages: lease.takeLastMirroring, release: lease.release };
  } catch (error) {
    lease.release();
    throw error;
  }
}

/** The same context in the same folder of a copy. A command that is given a folder of the user's starts in the copy's. */
export function moveContext(context: TaskContext, { origin, root }: Tree): TaskContext {
  const moveFolder = (folder: string) => {
    const path = treePath(origin, folder);
    return path === undefined ? folder : join(root, path);
  };
  const cwd = moveFolder(context.cwd);
  // Through a linked environment, uv would point the user's installed project at the copy.
  const env: Environment = { ...environmentOfCopy({ origin, root }, context.env), UV_NO_SYNC: '1' };
  // A variable that is passed on counts as given on purpose, which an agent's key is not.
  const names = Object.keys({ ...context.env, ...env }).filter((name) => env[name] !== context.env[name]);
  const moved = Object.fromEntries(names.map((name) => [name, env[name]]));
  const run: TaskContext['run'] = (command, options: EngineCommandOptions = {}) =>
    context.run(command, {
      ...options,
      cwd: moveFolder(resolve(cwd, options.cwd ?? '.')),
      env: { ...moved, ...options.env },
    });
  return extendContext(context, { cwd, env, run });
}
