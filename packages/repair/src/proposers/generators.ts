// A generated file is mended by its generator: first as it is, and again after an agent has edited what it reads.
import { distinctErrors, findFailuresWith, type KnownResult } from '#checks';
import type { Change } from '#core';
import { nameSome } from '#terminal';
import { keepDistinct } from '../generated/generators';
import { isGenerated } from '../generated/marks';
import type { Generator } from '../generated/scripts';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { getLatest, listEdits, listOpenErrors } from '../state/state';
import type { RepairStep } from '../state/step';
import { collectEdits, collectInPlace } from './collect-edits';
import { runAlone } from './fixers';

export function proposeGenerators(repair: Repair): Proposer {
  const { state, step, settings, generators } = repair;
  const hasRun = new Set<string>();
  return async () => {
    // An agent's edit comes with its generators' work already.
    const turn = listEdits(state).filter(
      ({ editor }) => editor === 'refactoring' || editor === 'rule',
    ).length;
    const due = (settings.fixers === undefined ? listFailures(repair) : []).flatMap((failure) => {
      const found = generators.findForFailure(failure).filter(({ name }) => !hasRun.has(`${turn} ${name}`));
      return found.length > 0 ? { failure, found } : [];
    });
    const distinct = keepDistinct(due.flatMap(({ found }) => found));
    if (distinct.length === 0) return undefined;
    for (const { name } of distinct) hasRun.add(`${turn} ${name}`);

    const { result, ...edits } = await collectEdits(step, (where) => runEach(distinct, where));
    if (edits.changes.length === 0) return undefined;
    const by = nameSome(distinct.map(({ name }) => `\`${name}\``));
    return {
      ...edits,
      by,
      editor: 'fixer',
      addressed: distinctErrors(due.flatMap(({ failure }) => failure.errors)),
    };
  };
}

/** What a generator writes takes the place of the agent's own edits to those files. Any others stay, for the guard to doubt. */
export async function regenerate(proposal: Proposal, repair: Repair): Promise<Proposal> {
  const { step, settings, generators } = repair;
  const { changes, isInTree } = proposal;
  const byHand = changes.filter(
    ({ path, before }) => before?.type === 'file' && isGenerated(path, step, step.tree.text(before)),
  );
  const due = keepDistinct([
    ...byHand.flatMap(({ path }) => generators.findFor(path)),
    ...listFailures(repair).flatMap((failure) => generators.findForFailure(failure)),
  ]);
  if (changes.length === 0 || due.length === 0 || settings.fixers !== undefined) return proposal;

  const isByHand = ({ path }: Change) => byHand.some((change) => change.path === path);
  const work = async (where: RepairStep) => {
    const { tree } = where;
    if (isInTree) tree.revert(byHand);
    else tree.land(changes.filter((change) => !isByHand(change)));
    const start = tree.takeSnapshot();
    await runEach(due, where);
    const written = tree.changes(start, tree.takeSnapshot()).map(({ path }) => path);
    tree.land(byHand.filter(({ path }) => !written.includes(path)));
    return written;
  };
  const { result: regenerated, ...edits } = await (isInTree
    ? collectInPlace(step, () => work(step))
    : collectEdits(step, work));
  if (regenerated.length === 0 && !edits.isInTree) return proposal;
  const joined = isInTree ? step.tree.join([...changes, ...edits.changes]) : edits.changes;
  return { ...proposal, changes: joined, isInTree: edits.isInTree, regenerated };
}

function listFailures({ state }: Repair): KnownResult[] {
  return findFailuresWith(listOpenErrors(state), getLatest(state).checked);
}

async function runEach(generators: readonly Generator[], step: RepairStep): Promise<void> {
  for (const generator of generators) {
    step.context.logger.info(`regenerating with \`${generator.name}\``);
    await runAlone(generator, step, { mustPass: true });
  }
}
