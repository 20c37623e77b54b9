// A generated file is mended by its generator: first as it is, and again after an agent has edited what it reads.
import { distinctErrors, findFailuresWith, type KnownResult } from '#checks';
import { type Change, listFiles } from '#core';
import { listPaths } from '#disk';
import { type Finding, isMarkedGenerated } from '#guard';
import { nameSome } from '#terminal';
import { keepDistinct } from '../generated/generators';
import { isGenerated } from '../generated/marks';
import type { Generator } from '../generated/scripts';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { getLatest, listEditedPaths, listEdits, listOpenErrors } from '../state/state';
import type { RepairStep } from '../state/step';
import { collectEdits, collectInPlace } from './collect-edits';
import { runAlone } from './fixers';

export function proposeGenerators(repair: Repair): Proposer {
  const { state, step, settings, generators } = repair;
  const hasRun = new Set<string>();
  // An agent's edit comes with the work of its files' generators. One that a check asks for runs again only if it has helped.
  const getKey = ({ name, isAskedFor }: Generator) => {
    const edits = listEdits(state);
    const hasHelped = edits.some(({ by }) => by.includes(name));
    const inputs = edits.filter(
      ({ editor }) => editor !== 'fixer' && (isAskedFor ? hasHelped : editor !== 'agent'),
    );
    return `${inputs.length} ${name}`;
  };
  return async () => {
    const due = (settings.fixers === undefined ? listFailures(repair) : []).flatMap((failure) => {
      const found = generators.findForFailure(failure).filter((generator) => !hasRun.has(getKey(generator)));
      return found.length > 0 ? { failure, found } : [];
    });
    const distinct = keepDistinct(due.flatMap(({ found }) => found));
    if (distinct.length === 0) return undefined;
    for (const generator of distinct) hasRun.add(getKey(generator));

    const { result: written, ...edits } = await collectEdits(step, (where) => runEach(distinct, where, step));
    if (edits.changes.length === 0) return undefined;
    return {
      ...edits,
      ...describeWritten(written, repair),
      by: nameSome(distinct.map(({ name }) => `\`${name}\``)),
      editor: 'fixer',
      addressed: distinctErrors(due.flatMap(({ failure }) => failure.errors)),
    };
  };
}

/** What a generator writes takes the place of the agent's own edits to those files. Any others stay, for the guard to doubt. */
export async function regenerate(proposal: Proposal, repair: Repair): Promise<Proposal> {
  const { step, settings, generators } = repair;
  const { changes, isInTree } = proposal;
  if (changes.length === 0 || settings.fixers !== undefined) return proposal;
  const byHand = changes.filter(
    ({ path, before }) => before?.type === 'file' && isGenerated(path, step, step.tree.text(before)),
  );
  const due = keepDistinct([
    ...byHand.flatMap(({ path }) => generators.findFor(path)),
    ...listFailures(repair).flatMap((failure) =>
      generators.findForFailure(failure).filter(({ isAskedFor }) => !isAskedFor),
    ),
  ]);
  if (due.length === 0) return proposal;

  const work = async (where: RepairStep) => {
    const { tree } = where;
    if (isInTree) tree.revert(byHand, { mayHoldSaves: true });
    else tree.land(changes.filter((change) => !byHand.includes(change)));
    const written = await runEach(due, where, step);
    tree.land(byHand.filter(({ path }) => !written.some((change) => change.path === path)));
    return written;
  };
  const { result: written, ...edits } = await (isInTree
    ? collectInPlace(step, () => work(step))
    : collectEdits(step, work));
  if (written.length === 0 && !edits.isInTree) return proposal;
  const joined = isInTree ? step.tree.join([...changes, ...edits.changes]) : edits.changes;
  return { ...proposal, ...describeWritten(written, repair), changes: joined, isInTree: edits.isInTree };
}

function listFailures({ state }: Repair): KnownResult[] {
  return findFailuresWith(listOpenErrors(state), getLatest(state).checked);
}

/** Gives what they have written. Of a guess, only generated files are kept. */
async function runEach(
  generators: readonly Generator[],
  where: RepairStep,
  step: RepairStep,
): Promise<Change[]> {
  const { tree, context } = where;
  const written: Change[] = [];
  for (const generator of generators) {
    context.logger.info(`regenerating with \`${generator.name}\``);
    const changes = await runAlone(generator, where, { mustPass: true });
    const isOutput = ({ path, before, after }: Change) =>
      before
        ? isGenerated(path, step, tree.text(before))
        : after?.type === 'folder' || isMarkedGenerated(path, tree.text(after) ?? '');
    const strays = generator.isGuessed ? changes.filter((change) => !isOutput(change)) : [];
    tree.revert(strays);
    written.push(...changes.filter((change) => !strays.includes(change)));
  }
  return written;
}

/** A file that is not marked as generated may hold the user's own work. */
function describeWritten(
  written: readonly Change[],
  { state, step }: Repair,
): Pick<Proposal, 'regenerated' | 'doubts'> {
  const { tree } = step;
  const paths = [...new Set(listFiles(written).map(({ path }) => path))];
  const edited = listEditedPaths(state);
  const unmarked = paths.filter((path) => {
    const text = tree.text(tree.entryAtStart(path));
    return text !== undefined && !edited.includes(path) && !isGenerated(path, step, text);
  });
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const uncommitted = new Set(
    unmarked.length > 0 ? listPaths(tree.origin, status).map((entry) => entry.slice(3)) : [],
  );
  const reason = 'has uncommitted changes, which a generator overwrites';
  const doubts = unmarked
    .filter((path) => uncommitted.has(path))
    .map((path): Finding => ({ path, kind: 'generated', verdict: 'doubtful', reason }));
  return { regenerated: paths, doubts };
}
