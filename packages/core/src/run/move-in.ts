import { join } from 'node:path';
import { Context } from './context';
import type { WorktreeRequest } from './options';
import { RunTree } from './run-tree';
import type { Session } from './session';
import { type Snapshot, Tree } from '../snapshot/tree';
import { environmentOfCopy, fillCopy, fillFiles } from '../worktree/fill-copy';
import { leaseWorktree } from '../worktree/pool';
import { turnLinksInward } from '../worktree/ways-back';

/**
 * Moves a run into a pooled copy of the tree. A new run copies `start`; a resumed one, its own last
 * snapshot, so that it does not matter what has used the worktree since.
 */
export async function moveIntoWorktree(
  session: Session,
  request: WorktreeRequest,
  start: Snapshot | undefined,
  signal: AbortSignal,
) {
  const { state } = session;
  const origin = session.storage?.tree;
  if (!origin) throw new Error('A run with no snapshots cannot be isolated.');
  const latest = state.open?.checkpoint ?? state.intervals.at(-1)?.to;
  const now = start ?? origin.snapshot({ ignoredGlobs: session.options.guard?.ignoredGlobs });
  const content = latest ? origin.load(latest) : now;
  const lease = leaseWorktree(request.pool, origin.root);
  try {
    const tree = new Tree(origin.stateDir, origin.root, lease.root);
    await fillCopy(tree, { lease, content, snapshot: now, request });
    session.cwd = join(tree.root, state.header.cwd);
    session.env = environmentOfCopy(tree, session.env);
    turnLinksInward(tree, content.tree);
    if (request.setup) {
      await request.setup(new Context(session, 'worktree setup', signal));
      // What the set-up does to files that are not ignored, such as a lockfile, is no part of the result.
      fillFiles(tree, content);
      turnLinksInward(tree, content.tree);
    }
    const runTree = new RunTree(
      session,
      tree,
      state.base ? tree.load(state.base) : tree.snapshot({ like: content }),
    );
    if (!latest) runTree.open(runTree.base);
    session.runTree = Object.assign(runTree, { lease });
  } catch (error) {
    lease.release();
    throw error;
  }
}
