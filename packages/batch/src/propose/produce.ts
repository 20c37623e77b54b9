import { join } from 'node:path';
import { type Host, maxBytesOf } from '#checks';
import { listFiles, requireRun, type RunResult, Scope, type Snapshot, toPatterns, Tree, treeOf } from '#core';
import { makeIgnoredFolder, messageOf, OUTPUTS, Refusal, treePath } from '#disk';
import { cannotWrite, type InvocationOptions, type PreparedProject, runWork, type WorkMode } from '#work';
import { keyedPatterns, refuseResult } from '../cache/key';
import { writeOutputs } from '../cache/outputs';
import { takeKeyWarnings } from '../cache/uncovered';
import { explainMiss, noteResults } from '../cache/why-missed';
import { describeFailure } from '../failures/describe';
import type { ProjectFailure } from '../failures/failure';
import { chooseIsolation } from './choose-isolation';

const DEFAULT_PARALLEL = 3;

interface Product {
  result?: RunResult;
  /** Why Nx must not take this for a success, and so store it. */
  unfit?: ProjectFailure;
}

interface Production {
  options: InvocationOptions & { nested?: boolean };
  host: Host;
  tree: Tree;
  /** The tree before any of the work, and the files that had been written by then since Nx hashed it. */
  start: Snapshot;
  late: string[];
}

interface Order {
  project: PreparedProject;
  isolation: ReturnType<typeof chooseIsolation>;
}

/**
 * Does the work of cached targets, and writes their outputs. Nx hashed the tree before it called us, so a
 * result is fit to store only if what is in its key has not changed since.
 */
export async function produce(projects: PreparedProject[], options: Production['options'], host: Host) {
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

  async function drain(queue: Order[]): Promise<void> {
    for (let order = queue.shift(); order && !host.signal.aborted; order = queue.shift()) {
      const { id } = order.project.projectRun;
      try {
        products.set(id, await produceOne(order, { options, host, tree, start, late }));
      } catch (error) {
        products.set(id, { unfit: { type: 'could-not-start', message: messageOf(error) } });
      }
    }
  }
  const orders = projects.map((project) => ({
    project,
    isolation: chooseIsolation(project.prepared, true, tree, start),
  }));
  const aside = orders.filter(
    ({ project, isolation }) => isolation.isolated || cannotWrite(project.prepared),
  );
  const inPlace = orders.filter((order) => !aside.includes(order));
  // The copies go first: one taken while another project works in place would hold that project's edits.
  await Promise.all(Array.from({ length: options.parallel ?? DEFAULT_PARALLEL }, () => drain(aside)));
  await drain(inPlace);
  noteResults(
    place,
    projects.flatMap((project): [PreparedProject, string][] => {
      const { result } = products.get(project.projectRun.id) ?? {};
      return result?.status === 'succeeded' ? [[project, result.runId]] : [];
    }),
  );
  return products;
}

async function produceOne(
  { project, isolation }: Order,
  { options, host, tree, start, late }: Production,
): Promise<Product> {
  const { projectRun, prepared } = project;
  const keyed = new Scope(keyedPatterns(projectRun, prepared));
  const moved: string[] = [];
  function admit(current: Tree, base: Snapshot): void {
    const since = listFiles(current.folders.diff(start.tree, base.tree)).map(({ path }) => path);
    for (const path of [...late, ...since]) if (keyed.contains(path)) moved.push(path);
    // The invocation around us can still use the edits. Anyone else would pay for nothing.
    if (moved.length === 0 || options.nested) return;
    throw new Refusal(
      `${describeFailure({ type: 'changed-after-hash', paths: moved }).message}. Run it again.`,
    );
  }

  const proposes = prepared.definition.settings.edits !== false;
  const mode: WorkMode = {
    isolated: isolation.isolated,
    proposes,
    member: projectRun.id,
    rollback: options.rollback,
    miss: options.skipCache ? { type: 'skipped' } : explainMiss(project, tree, () => start),
    warnings: [...(isolation.warnings ?? []), ...takeKeyWarnings(prepared, tree, start)],
    admit,
  };
  const result = await runWork(prepared, mode, host);
  if (result.status !== 'succeeded') return { result };

  // An answer is worth having though the user typed meanwhile. It is only not replayed.
  const keyedOutside = cannotWrite(prepared) ? [] : result.outside.filter((path) => keyed.contains(path));
  const paths = [...moved, ...keyedOutside];
  if (paths.length > 0) return { result, unfit: { type: 'changed-after-hash', paths } };

  const { doubted } = requireRun(prepared.place.stateDir, result.runId).state;
  if (doubted || result.outside.length > 0) {
    if (options.nested) return { result, unfit: { type: 'not-all-its-own' } };
    refuseResult(prepared.place, projectRun.job, result.runId);
    // This machine passes over the result, but another would take its patch from a shared cache.
    if (proposes && doubted) return { result, unfit: { type: 'not-all-its-own' } };
  }
  if (projectRun.cache) writeOutputs(prepared, projectRun.cache.target, result);
  return { result };
}
