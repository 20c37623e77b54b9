// The fixers that the user names, or else those of the tools that fail.
import { distinctErrors } from '#checks';
import type { Change } from '#core';
import { diagnose } from '#diagnose';
import { messageOf } from '#disk';
import { nameSome } from '#terminal';
import { isGenerated } from '../generated/marks';
import { type Ending, type Fixer, FIXER_OPTIONS } from '../state/fixer';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { listEdits, listOpenErrors, listOpenFailures } from '../state/queries';
import type { RepairStep } from '../state/step';
import { collectEdits, collectInPlace } from './collect-edits';
import { findFixers } from './find-fixers';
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
  const hasRun = new Set<string>();
  return () => {
    const withNewErrors = new Set(listNewFailures());
    const failures = listOpenFailures(state);
    const fixers = failures.flatMap((failure) =>
      findFixers(failure, step).filter(({ name }) => withNewErrors.has(failure) || !hasRun.has(name)),
    );
    for (const { name } of fixers) hasRun.add(name);
    const distinct = new Map(fixers.map((fixer) => [fixer.name, fixer]));
    // A linter's fixes often need formatting, and never the reverse.
    return [...distinct.values()].sort(
      (left, right) => Number(isFormatter(left)) - Number(isFormatter(right)),
    );
  };
}

function isFormatter({ name }: Fixer): boolean {
  return /format|prettier|fmt|black/.test(name);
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
  const isNamed = settings.fixers !== undefined;
  const runAll = async (where: RepairStep) => {
    for (const fixer of fixers) {
      const changes = await runAlone(fixer, where);
      // Formatting finishes a generator's work. Any other fix would be undone by its next run.
      if (isNamed || isFormatter(fixer)) continue;
      const { tree } = where;
      tree.revert(
        changes.filter(
          ({ path, before }) => before?.type === 'file' && isGenerated(path, step, tree.text(before)),
        ),
      );
    }
  };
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

/** Gives what a tool has changed, or why it has failed. One that cannot run, or is killed halfway, costs only its own edit. */
export async function runTool(
  { run }: Pick<Fixer, 'run'>,
  step: RepairStep,
  { mustPass = false } = {},
): Promise<{ changes: Change[]; fault?: string }> {
  const { tree, context } = step;
  const before = tree.takeSnapshot();
  const describeFault = (ending: Ending | void) => {
    if (ending?.signal) return `it was ended by ${ending.signal}`;
    if (!mustPass || !ending?.exitCode) return undefined;
    return diagnose({ command: '', output: ending.output ?? '', exitCode: ending.exitCode }).summary;
  };
  const fault = await run(step).then(describeFault, messageOf);
  context.signal.throwIfAborted();
  const changes = tree.changesOfRun(before, tree.takeSnapshot());
  if (fault === undefined) return { changes };
  tree.revert(changes, { mayHoldSaves: true });
  return { changes: [], fault };
}

export async function runAlone(fixer: Fixer, step: RepairStep): Promise<Change[]> {
  const { changes, fault } = await runTool(fixer, step);
  if (fault) step.context.logger.warn(`The repair goes on without \`${fixer.name}\`, which failed: ${fault}`);
  return changes;
}
