import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childOf, GIT_LOCATION_VARIABLES, listFolder, onDisk, treePath } from '#disk';
import { Context } from '../run/context';
import type { WorktreeRequest } from '../run/options';
import { RunTree } from '../run/run-tree';
import type { Session } from '../run/session';
import { Scope } from '../snapshot/scope';
import { type Snapshot, Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { Environment } from '../task';
import { mirror } from './mirror';
import { type Lease, leaseWorktree } from './pool';
import { cloneRepository } from './repository';
import { linkPackages } from './scratch';
import { relocateThroughLinks, turnLinksInward } from './ways-back';

/** Longer than one tick of the kernel's clock for file times. */
const CLOCK_TICK_MS = 20;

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
  if (treePath(origin.root, request.pool) !== undefined) {
    throw {
      message: `worktrees would be kept in ${request.pool}, inside the tree. Set XDG_CACHE_HOME to another place`,
    };
  }
  const latest = state.open?.checkpoint ?? state.intervals.at(-1)?.to;
  const now = start ?? origin.snapshot({ ignoredGlobs: session.options.guard?.ignoredGlobs });
  const content = latest ? origin.load(latest) : now;
  const lease = leaseWorktree(request.pool, origin.root);
  try {
    const tree = new Tree(origin.stateDir, origin.root, lease.root);
    cloneRepository(tree, now);
    await bringIgnored(tree, lease, fill(tree, content), now, request);
    session.cwd = join(tree.root, state.header.cwd);
    session.env = environmentOfCopy(tree, session.env);
    turnLinksInward(tree, content.tree);
    if (request.setup) {
      await request.setup(new Context(session, 'worktree setup', signal));
      // What the set-up does to files that are not ignored, such as a lockfile, is no part of the result.
      fill(tree, content);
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

/** Makes the files that snapshots cover equal to `content`. Gives the ignored paths that were there. */
function fill(tree: Tree, content: Snapshot): string[] {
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

async function bringIgnored(
  tree: Tree,
  lease: Lease,
  leftovers: string[],
  now: Snapshot,
  { copy, linksPackages }: WorktreeRequest,
): Promise<void> {
  const { origin, root } = tree;
  const named = new Scope(copy);
  const select = (path: string): string[] => {
    if (isPackages(path) || isDotenv(origin, path) || named.contains(path)) return [path];
    const enter =
      named.leadsInto(path) && lstatSync(join(origin, path), { throwIfNoEntry: false })?.isDirectory();
    return enter ? listFolder(join(origin, path)).flatMap((name) => select(childOf(path, name))) : [];
  };
  const wanted = new Set(now.ignored.flatMap(select));
  // An earlier run's build output must not pass for this one's. Nx's cache is keyed by content, and may stay.
  for (const path of leftovers.filter((path) => !wanted.has(path) && !/(^|\/)\.nx(\/|$)/.test(path))) {
    rmSync(onDisk(root, path), { recursive: true, force: true });
  }
  const last = lease.takeLastMirroring();
  const startedAt = Date.now() - CLOCK_TICK_MS;
  // Packages that an earlier run copied are quickly brought up to date, and the next may need them again.
  const linked = linksPackages && !last ? [...wanted].filter(isPackages) : [];
  for (const path of linked) {
    wanted.delete(path);
    rmSync(join(root, path), { recursive: true, force: true });
  }
  for (const path of wanted) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    mirror({ origin, root, last }, path);
  }
  if (linked.length > 0) return linkPackages(origin, root);
  lease.saveMirroring({ startedAt, endedAt: Date.now() + 1 });
  await sleep(CLOCK_TICK_MS);
}

function isPackages(path: string): boolean {
  return basename(path) === 'node_modules';
}

/** The files that Nx loads for a task. Without them a check in the copy could give another verdict. */
function isDotenv(origin: string, path: string): boolean {
  const isNamedSo = /^\.(env(\..+)?|.+\.env)$/.test(basename(path));
  return isNamedSo && !!lstatSync(join(origin, path), { throwIfNoEntry: false })?.isFile();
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
