// The fixers that the user names, or else those of the tools that fail.
import { distinctErrors, findFailuresWith } from '#checks';
import { messageOf } from '#disk';
import { nameSome } from '#terminal';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { getLatest, listEdits, listOpenErrors } from '../state/state';
import type { RepairStep } from '../state/step';
import { collectEdits, collectInPlace } from './collect-edits';
import { findFixers, type Fixer, FIXER_OPTIONS } from './find-fixers';
import { watchNewFailures } from './untried';

export function proposeFixers(repair: Repair): Proposer {
  const { fixers: scripts } = repair.settings;
  const listDue = scripts === undefined ? watchToolsFixers(repair) : watchNamedFixers(scripts || [], repair);
  /** Fixers go together, so that ten projects cost one run of the checks. If that does harm, each goes alone. */
  let queue: Fixer[][] = [];

  return async () => {
    if (queue.length === 0) queue = [listDue()].filter((fixers) => fixers.length > 0);
    for (let fixers = queue.shift(); fixers; fixers = queue.shift()) {
      const proposal = await runTogether(fixers, repair);
      const singly = fixers.length > 1 ? fixers.map((fixer) => [fixer]) : [];
      if (proposal)
        return { ...proposal, hear: ({ type }) => void (type === 'harmful' && queue.push(...singly)) };
    }
    return undefined;
  };
}

function watchToolsFixers({ state, step }: Repair): () => Fixer[] {
  const listNewFailures = watchNewFailures(state);
  // A linter's fixes often need formatting, and never the reverse.
  const isFormatter = ({ name }: Fixer) => Number(/format|prettier/.test(name));
  const hasRun = new Set<string>();
  return () => {
    const withNewErrors = new Set(listNewFailures());
    const failures = findFailuresWith(listOpenErrors(state), getLatest(state).checked);
    const fixers = failures.flatMap((failure) =>
      findFixers(failure, step).filter(({ name }) => withNewErrors.has(failure) || !hasRun.has(name)),
    );
    for (const { name } of fixers) hasRun.add(name);
    const distinct = new Map(fixers.map((fixer) => [fixer.name, fixer]));
    return [...distinct.values()].sort((left, right) => isFormatter(left) - isFormatter(right));
  };
}

/** One may be a generator, which has more to do after each edit by another hand. */
function watchNamedFixers(scripts: string[], { state }: Repair): () => Fixer[] {
  let ranAfter: string | undefined;
  return () => {
    const others = listEdits(state).filter(({ editor }) => editor !== 'fixer');
    const latest = `${others.length} ${others.at(-1)?.by}`;
    if (latest === ranAfter) return [];
    ranAfter = latest;
    const errors = listOpenErrors(state);
    return scripts.map((name) => ({ name, errors, run: (step) => step.runFixer(name, FIXER_OPTIONS) }));
  };
}

async function runTogether(fixers: Fixer[], { step, settings }: Repair): Promise<Proposal | undefined> {
  const runAll = async (where: RepairStep) => {
    for (const fixer of fixers) await runAlone(fixer, where);
  };
  const isNamed = settings.fixers !== undefined;
  const { result, ...edits } = await (isNamed
    ? collectInPlace(step, () => runAll(step))
    : collectEdits(step, runAll));
  if (edits.changes.length === 0 && !isNamed) return undefined;
  return {
    ...edits,
    by: nameSome(fixers.map(({ name }) => `\`${name}\``)),
    editor: 'fixer',
    addressed: distinctErrors(fixers.flatMap(({ errors }) => errors)),
    // There is no telling what a command of the user's has mended.
    depth: isNamed ? 'everything' : 'screen',
  };
}

/** A fixer that cannot run, or is killed halfway, costs only its own edit. */
async function runAlone({ name, run }: Fixer, step: RepairStep): Promise<void> {
  const { tree, context } = step;
  const before = tree.takeSnapshot();
  const fault = await run(step).then(
    (ending) => (ending?.signal ? `it was ended by ${ending.signal}` : undefined),
    messageOf,
  );
  context.signal.throwIfAborted();
  if (fault === undefined) return;
  tree.revert(tree.changesOfRun(before, tree.takeSnapshot()), { mayHoldSaves: true });
  context.logger.warn(`The repair goes on without \`${name}\`, which failed: ${fault}`);
}
