// A generated file is mended by its generator: first as it is, and again after an agent has edited what it reads.
import { distinctErrors, ownerOf, readAllAtBase } from '#checks';
import { type Change, listFiles } from '#core';
import { treePath } from '#disk';
import { type Finding, isMarkedGenerated } from '#guard';
import { nameSome } from '#terminal';
import { keepDistinct } from '../generated/generators';
import { isGenerated } from '../generated/marks';
import type { Generator } from '../generated/scripts';
import { noteAttempt } from '../report/attempts';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { listEdits, listOpenErrors, listOpenFailures } from '../state/queries';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath } from '../state/workspace';
import { collectEdits, collectInPlace } from './collect-edits';
import { runTool } from './fixers';

const MOST_LINES_SHOWN = 6;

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
    const due = (settings.fixers === undefined ? listOpenFailures(repair.state) : []).flatMap((failure) => {
      const found = generators.findForFailure(failure).filter((generator) => !hasRun.has(getKey(generator)));
      return found.length > 0 ? { failure, found } : [];
    });
    const distinct = keepDistinct(due.flatMap(({ found }) => found));
    if (distinct.length === 0) return undefined;
    for (const generator of distinct) hasRun.add(getKey(generator));
    openProjects(distinct, repair);

    const isInPlace = distinct.some(({ writesIgnored }) => writesIgnored);
    const { result: written, ...edits } = await (isInPlace
      ? collectInPlace(step, () => runEach(distinct, step, repair))
      : collectEdits(step, (where) => runEach(distinct, where, repair)));
    if (written.size === 0) return undefined;
    return {
      ...edits,
      ...describeWritten([...written.values()].flat(), repair),
      by: nameSome([...written.keys()].map((name) => `\`${name}\``)),
      editor: 'fixer',
      addressed: distinctErrors(due.flatMap(({ failure }) => failure.errors)),
      // No change of the tree shows what an ignored file has mended.
      depth: isInPlace ? 'everything' : undefined,
    };
  };
}

/** What a generator writes takes the place of the agent's own edits to those files. Any others stay, for the guard to doubt. */
export async function regenerate(proposal: Proposal, repair: Repair): Promise<Proposal> {
  const { state, step, settings, generators } = repair;
  const { changes, isInTree } = proposal;
  if (changes.length === 0 || settings.fixers !== undefined) return proposal;
  const byHand = changes.filter(
    ({ path, before }) => before?.type === 'file' && isGenerated(path, step, step.tree.text(before)),
  );
  // An edit that stays in the files with errors has changed nothing that a generator reads.
  const failing = new Set(listOpenErrors(state).flatMap(({ path }) => (path ? toTreePath(path, step) : [])));
  const mayFeed = listFiles(changes).some(({ path }) => !failing.has(path));
  const ofFailures = mayFeed
    ? listOpenFailures(repair.state).flatMap((failure) => generators.listFiles(failure))
    : [];
  const files = [...byHand.map(({ path }) => path), ...ofFailures];
  const due = keepDistinct(files.flatMap((path) => generators.findFor(path))).filter(
    ({ writesIgnored }) => !writesIgnored,
  );
  if (due.length === 0) return proposal;

  const work = async (where: RepairStep) => {
    const { tree } = where;
    if (isInTree) tree.revert(byHand, { mayHoldSaves: true });
    else tree.land(changes.filter((change) => !byHand.includes(change)));
    const written = [...(await runEach(due, where, repair)).values()].flat();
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

/** An agent may have to mend a generator, in whatever project that is. */
function openProjects(generators: readonly Generator[], { state, step }: Repair): void {
  const programs = generators.flatMap((generator) => generator.listPrograms());
  const owners = programs.flatMap(
    (file) => ownerOf(readGraph(step), treePath(step.workspace, file) ?? '..')?.name ?? [],
  );
  if (state.failedProjects.length > 0)
    state.failedProjects = [...new Set([...state.failedProjects, ...owners])];
}

/** Gives what each has written, by its name. Of a guess, only generated files are kept. */
async function runEach(
  generators: readonly Generator[],
  where: RepairStep,
  { state, step }: Repair,
): Promise<Map<string, Change[]>> {
  const { tree, context } = where;
  const isOutput = ({ path, before, after }: Change) =>
    before
      ? isGenerated(path, step, tree.text(before))
      : after?.type === 'folder' || isMarkedGenerated(path, tree.text(after) ?? '');
  const written = new Map<string, Change[]>();
  for (const generator of generators) {
    const by = `\`${generator.name}\``;
    context.logger.info(`regenerating with ${by}`);
    const { changes, fault } = await runTool(generator, where, { mustPass: true });
    // The agent needs to know, since the fault may be in what the generator reads.
    if (fault)
      state.setbacks.push({
        ...noteAttempt({ by, outcome: `failed: ${fault}` }, { state, step }),
        at: state.stages.length,
      });
    const strays = generator.isGuessed ? changes.filter((change) => !isOutput(change)) : [];
    tree.revert(strays);
    const kept = changes.filter((change) => !strays.includes(change));
    if (kept.length > 0 || (generator.writesIgnored && !fault)) written.set(generator.name, kept);
  }
  return written;
}

/** A line that is in no commit, and that a generator drops, may be the user's own work. */
function describeWritten(
  written: readonly Change[],
  { step }: Repair,
): Pick<Proposal, 'regenerated' | 'doubts'> {
  const { tree, place } = step;
  const files = tree.join(written).filter((change) => listFiles([change]).length > 0);
  const committed = readAllAtBase(
    place.root,
    'HEAD',
    files.map(({ path }) => path),
  );
  const listLines = (text = '') => text.split('\n').map((line) => line.trim());
  const doubts = files.flatMap(({ path, after }): Finding[] => {
    const safe = new Set(['', ...listLines(committed.get(path)), ...listLines(tree.text(after))]);
    const removed = listLines(tree.text(tree.entryAtStart(path))).filter((line) => !safe.has(line));
    const places = [{ removed: removed.slice(0, MOST_LINES_SHOWN), added: [] }];
    const reason = 'has uncommitted lines, which a generator drops';
    return removed.length > 0 ? [{ path, kind: 'generated', verdict: 'doubtful', reason, places }] : [];
  });
  return { regenerated: files.map(({ path }) => path), doubts };
}
