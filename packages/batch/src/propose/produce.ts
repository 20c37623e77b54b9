import { join } from 'node:path';
import { type Host, maxBytesOf } from '#checks';
import { type RunResult, Scope, type Snapshot, toPatterns, type Tree, treeOf } from '#core';
import { makeIgnoredFolder, messageOf, OUTPUTS, Refusal, treePath } from '#disk';
import { nameSome } from '#terminal';
import type { PreparedJob } from '#workflow';
import { keyedPatterns, refuseResult } from '../cache/key';
import { writeOutputs } from '../cache/outputs';
import type { InvocationOptions, ProjectRun } from '../state/origin';
import { cannotWrite, chooseIsolation } from './isolation';
import { runWork } from './work';

const DEFAULT_PARALLEL = 3;

export interface PreparedProject {
  projectRun: ProjectRun;
  prepared: PreparedJob;
}

export interface Product {
  result?: RunResult;
  /** Why Nx must not take this for a success, and so store it. */
  unfit?: string;
}

/**
 * Does the work of cached targets, and writes their outputs. Nx hashed the tree before it called us, so a
 * result is fit to store only if what is in its key has not changed since.
 */
export async function produce(
  projects: PreparedProject[],
  options: InvocationOptions & { nested?: boolean },
  host: Host,
) {
  const products = new Map<string, Product>();
  const [first] = projects;
  if (!first) return products;
  const { place, config } = first.prepared;
  // Made later, its folder would set the tree apart from the one that the checks passed on.
  makeIgnoredFolder(join(place.workspace, OUTPUTS));
  const tree = treeOf(place);
  const start = tree.snapshot({ maxBytes: maxBytesOf(config) });
  const { at = Infinity, outputs = [] } = options.hashed ?? {};
  const derived = new Scope(toPatterns(treePath(place.root, place.workspace) ?? '', outputs));
  const late = tree.writtenSince(at).filter((path) => !derived.contains(path));

  async function produceOne(
    { projectRun, prepared }: PreparedProject,
    isolation: ReturnType<typeof chooseIsolation>,
  ): Promise<Product> {
    const keyed = new Scope(keyedPatterns(projectRun, prepared));
    const describe = (paths: string[]) =>
      `${nameSome(paths)} changed after Nx had hashed the tree, so no result can be stored under that hash`;
    let moved: string[] = [];
    const admit = (own: Tree, base: Snapshot) => {
      const since = own.folders
        .diff(start.tree, base.tree)
        .filter(({ before, after }) => (before ?? after)?.type !== 'folder');
      moved = [...late, ...since.map(({ path }) => path)].filter((path) => keyed.contains(path));
      // The invocation around us can still use the edits. Anyone else would pay for nothing.
      if (moved.length > 0 && !options.nested) throw new Refusal(`${describe(moved)}. Run it again.`);
    };
    const proposes = prepared.definition.settings.edits !== false;
    const result = await runWork(
      prepared,
      { ...isolation, proposes, member: projectRun.id, rollback: options.rollback, admit },
      host,
    );
    if (result.status !== 'succeeded') return { result };
    // An answer is worth having though the user typed meanwhile. It is only not replayed.
    if (!cannotWrite(prepared)) moved.push(...result.outside.filter((path) => keyed.contains(path)));
    if (moved.length > 0) return { result, unfit: describe(moved) };
    if (result.outside.length > 0) {
      if (options.nested) return { result, unfit: 'files changed outside "writes"' };
      refuseResult(place, projectRun.job, result.runId);
    }
    if (projectRun.cache) writeOutputs(prepared, projectRun.cache.target, result);
    return { result };
  }

  const queue = projects.map((project) => ({
    candidate: project,
    isolation: chooseIsolation(project.prepared, true, tree, start),
  }));
  const drain = async (items: typeof queue) => {
    for (let item = items.shift(); item && !host.signal.aborted; item = items.shift()) {
      const product = await produceOne(item.candidate, item.isolation).catch((error: unknown) => ({
        unfit: messageOf(error),
      }));
      products.set(item.candidate.projectRun.id, product);
    }
  };
  // The copies go first: one taken while another member works in place would hold that member's edits.
  const isAside = (item: (typeof queue)[number]) =>
    item.isolation.isolated || cannotWrite(item.candidate.prepared);
  const isolated = queue.filter(isAside);
  await Promise.all(Array.from({ length: options.parallel ?? DEFAULT_PARALLEL }, () => drain(isolated)));
  await drain(queue.filter((item) => !isAside(item)));
  return products;
}
