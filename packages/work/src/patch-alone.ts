// In the user's tree, files outside a run's patch can change too. The checks must not pass thanks to those.
import { setTimeout as sleep } from 'node:timers/promises';
import { maxBytesOf } from '#checks';
import {
  type Change,
  type EngineContext,
  extendContext,
  type Failure,
  listFiles,
  reverseChanges,
  startRun,
  Tree,
  treeOf,
  whyNotMirrored,
  writeChanges,
} from '#core';
import { nameSome } from '#terminal';
import { findFailingCheck, listTreeChecks, type PreparedJob } from '#workflow';
import { worktreeFor } from './isolation';

type Trial =
  | { type: 'passes' }
  | { type: 'rests-on-others'; failure: { name: string; digest: string } }
  | { type: 'unknown' };

/** Runs the checks in a copy that has the patch and not the other changes. Gives an error if they need those. */
export async function provePatchAlone(
  prepared: PreparedJob,
  others: Change[],
  context: EngineContext,
): Promise<Failure | undefined> {
  if (listTreeChecks(prepared.definition).length === 0) return undefined;
  const paths = nameSome(listFiles(others).map(({ path }) => path));
  context.logger.info(`checking in a copy that the pass does not rest on ${paths}`);
  const trial = await tryInCopy(prepared, others, context);
  context.signal.throwIfAborted();
  if (trial.type === 'unknown') {
    context.logger.warn(
      `The checks do not run in a copy, so it is not known if they pass without the changes to ${paths}.`,
    );
  }
  if (trial.type !== 'rests-on-others') return undefined;
  const { name, digest } = trial.failure;
  return {
    message:
      `the check \`${name}\` passes only with the changes to ${paths}, which are not in the patch. ` +
      `If the tasks may make them, add a glob for them to "writes" in ${prepared.definition.shown}`,
    digest,
  };
}

async function tryInCopy(prepared: PreparedJob, others: Change[], outer: EngineContext): Promise<Trial> {
  const { place, config, definition, folder, inputs } = prepared;
  const tree = treeOf(place);
  const guard = { writes: [{ base: '' }], ignoredGlobs: prepared.ignoredGlobs, maxBytes: maxBytesOf(config) };
  const setup = definition.settings.worktree?.setup !== undefined;
  if (whyNotMirrored(tree, tree.snapshot(guard), { setup, folder: prepared.treeFolder }))
    return { type: 'unknown' };

  let trial: Trial = { type: 'unknown' };
  async function execute(inner: EngineContext): Promise<void> {
    if (!inner.tree) throw new Error('A copy has snapshots.');
    const context = extendContext(inner, { results: outer.results });
    const copy = new Tree(place.stateDir, place.root, inner.tree.root);
    const check = () => findFailingCheck(prepared, context);

    writeChanges(copy, reverseChanges(others), { durable: false });
    const failure = await check();
    if (!failure) return void (trial = { type: 'passes' });
    // Nx takes a file for unchanged if its mtime is, to the second.
    await sleep(1000 - (Date.now() % 1000));
    writeChanges(copy, others, { durable: false });
    if (!(await check())) trial = { type: 'rests-on-others', failure };
  }
  const worktree = { ...worktreeFor(prepared), linksPackages: !setup };
  await startRun(
    { name: 'the patch alone', tasks: [{ id: 'checks', execute }] },
    {
      stateDir: place.stateDir,
      root: place.root,
      cwd: folder,
      inputs,
      env: outer.env,
      signal: outer.signal,
      guard: { ...guard, worktree },
    },
  );
  return trial;
}
