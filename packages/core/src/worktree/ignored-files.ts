// The ignored files that a copy gets.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childOf, listFolder, onDisk, unlessMissing } from '#disk';
import type { WorktreeRequest } from '../run/options';
import { Scope } from '../snapshot/scope';
import { productsOf } from '../snapshot/stale';
import type { Snapshot, Tree } from '../snapshot/tree';
import { mirror } from './mirror';
import type { Lease } from './pool';
import { linkPackages } from './scratch';

/** Longer than one tick of the kernel's clock for file times. */
const CLOCK_TICK_MS = 20;
/** For all the ignored files beside the packages. */
const MOST_COPIED = { files: 10_000, bytes: 200 * 2 ** 20 };

interface Bringing {
  lease: Lease;
  /** The ignored paths that the copy has from its last use. */
  leftovers: string[];
  /** Of the user's tree. */
  snapshot: Snapshot;
  request: WorktreeRequest;
}

/** Gives the paths that are links to the user's, as they cannot be copied. */
export async function bringIgnored(tree: Tree, bringing: Bringing): Promise<string[]> {
  const { lease, leftovers, snapshot, request } = bringing;
  const { origin, root } = tree;
  const named = new Scope(request.copy);
  const select = (path: string): string[] => {
    if (isPackages(path) || isDotenv(origin, path) || named.contains(path)) return [path];
    const enter =
      named.leadsInto(path) && lstatSync(join(origin, path), { throwIfNoEntry: false })?.isDirectory();
    return enter ? listFolder(join(origin, path)).flatMap((name) => select(childOf(path, name))) : [];
  };
  const { copied, uncopiable } = sortProducts(origin, request.bringsAll ? productsOf(snapshot) : []);
  const wanted = new Set([...snapshot.ignored.flatMap(select), ...copied]);
  for (const path of uncopiable) wanted.delete(path);
  // An earlier run's build output must not pass for this one's. Nx's cache is keyed by content, and may stay.
  for (const path of leftovers.filter((path) => !wanted.has(path) && !/(^|\/)\.nx(\/|$)/.test(path))) {
    rmSync(onDisk(root, path), { recursive: true, force: true });
  }
  const last = lease.takeLastMirroring();
  const startedAt = Date.now() - CLOCK_TICK_MS;
  // Packages that an earlier run copied are quickly brought up to date, and the next may need them again.
  const linked = request.linksPackages && !last ? [...wanted].filter(isPackages) : [];
  for (const path of linked) {
    wanted.delete(path);
    rmSync(join(root, path), { recursive: true, force: true });
  }
  const trusted = last && request.trustsPackagesOf?.(last.startedAt) ? last : undefined;
  for (const path of trusted ? [...wanted].filter(isPackages) : []) wanted.delete(path);
  for (const path of [...wanted, ...uncopiable]) mkdirSync(dirname(join(root, path)), { recursive: true });
  for (const path of wanted) mirror({ origin, root, last }, path);
  for (const path of uncopiable) linkTo(join(origin, path), join(root, path));
  if (linked.length > 0) {
    linkPackages(origin, root);
  } else {
    lease.saveMirroring(trusted ?? { startedAt, endedAt: Date.now() + 1 });
    await sleep(CLOCK_TICK_MS);
  }
  return uncopiable;
}

/** Node also looks for packages in the folders above a tree. */
export function linkPackagesAbove({ origin, root }: Tree): void {
  const link = join(dirname(root), 'node_modules');
  rmSync(link, { force: true });
  for (let above = dirname(origin); above !== dirname(above); above = dirname(above))
    if (existsSync(join(above, 'node_modules'))) return linkTo(join(above, 'node_modules'), link);
}

function linkTo(target: string, link: string): void {
  rmSync(link, { recursive: true, force: true });
  unlessMissing(() => symlinkSync(realpathSync.native(target), link, 'junction'));
}

/** A Python environment and a link work only where they are, and another repository is not ours to copy. */
function sortProducts(origin: string, paths: readonly string[]): { copied: string[]; uncopiable: string[] } {
  const room = { ...MOST_COPIED };
  const isCopiable = (path: string) => {
    const file = join(origin, path);
    if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
    if (['pyvenv.cfg', '.git'].some((name) => existsSync(join(file, name)))) return false;
    return isPackages(path) || takeRoom(file, room);
  };
  const copied = new Set(paths.filter(isCopiable));
  return { copied: [...copied], uncopiable: paths.filter((path) => !copied.has(path)) };
}

/** Says whether all that is at a path fits, and takes its room if so. What cannot be read does not fit. */
function takeRoom(top: string, room: typeof MOST_COPIED): boolean {
  const queue = [top];
  let bytes = 0;
  try {
    for (const file of queue) {
      const stat = lstatSync(file);
      bytes += stat.size;
      if (stat.isDirectory()) for (const name of listFolder(file)) queue.push(join(file, name));
      if (queue.length > room.files || bytes > room.bytes) return false;
    }
  } catch {
    return false;
  }
  room.files -= queue.length;
  room.bytes -= bytes;
  return true;
}

function isPackages(path: string): boolean {
  return basename(path) === 'node_modules';
}

/** The files that Nx loads for a task. Without them a check in the copy could give another verdict. */
function isDotenv(origin: string, path: string): boolean {
  const isNamedSo = /^\.(env(\..+)?|.+\.env)$/.test(basename(path));
  return isNamedSo && !!lstatSync(join(origin, path), { throwIfNoEntry: false })?.isFile();
}
