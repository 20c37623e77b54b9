// Carries out one step of a repair.
import { isGreen, listErrorsOf, recheck, ruleOutChance } from '#checks';
import { messageOf } from '#disk';
import { accept } from '../accept/accept';
import { listObjectedPaths } from '../accept/objections';
import { diffForBrief } from '../brief/write';
import { learnFromEdit } from '../lessons/learn';
import { askAgent } from '../proposers/agent';
import { storeEdits } from '../proposers/earlier-run';
import { regenerate } from '../proposers/generators';
import { noteAttempt } from '../report/attempts';
import { describeVerdict } from '../report/verdict';
import type { Proposal, Proposer, Repair, Verdict } from '../state/proposal';
import { getLatest, isWantedUnseen, listEditedPaths, listEdits } from '../state/queries';
import { type ProposerName, startTurn } from '../state/state';
import { getScrubber, toTreePath } from '../state/workspace';
import { noteRestored } from './doubts';
import type { NextStep } from './next-step';
import { addStage, followSaves, goBack, noteFailedProjects, offerDrafts, updateStage } from './stages';

type Work = Exclude<NextStep, { type: 'succeed' | 'give-up' }>;

export async function perform(
  work: Work,
  repair: Repair,
  proposers: Record<ProposerName, Proposer>,
): Promise<void> {
  const { state } = repair;
  switch (work.type) {
    case 'check-all':
      return checkEverything(repair);
    case 'rule-out-chance':
      return repeatDoubted(repair);
    case 'propose':
      return tryProposer(work.proposer, proposers[work.proposer], repair);
    case 'ask':
      await askAgent(repair, (proposal) => settleAgentsEdit(proposal, repair));
      return followSaves(repair);
    case 'go-back':
      return retreat(work.stage, repair);
    case 'offer-drafts':
      return offerDrafts(repair);
    case 'change-agent':
      state.turn = startTurn(state.turn.agent + 1);
  }
}

async function checkEverything(repair: Repair): Promise<void> {
  const { state, step, honesty } = repair;
  const before = getLatest(state).checked;
  const after = await recheck(
    before,
    { addressed: [], mayMendElsewhere: false, depth: 'everything' },
    step.round,
  );
  const losses = honesty.findLostTests(after.checked, state, listEditedPaths(state));
  const by = getLatest(state).edit?.by;
  if (losses.length === 0 || by === undefined) return updateStage(after, repair);

  noteSetback({ by }, { type: 'refused', objection: { type: 'loses-tests', losses } }, repair);
  await dropUnproved(repair);
}

async function repeatDoubted({ state, step, startedAt }: Repair): Promise<void> {
  const stage = getLatest(state);
  const errors = listErrorsOf(stage.checked);
  const unchangedSince = stage.checked.mark.content === step.tree.start.content ? startedAt : undefined;
  const repeated = await ruleOutChance(
    stage.checked,
    { errors, record: state.chance, unchangedSince },
    step.round,
  );
  // Whatever came of it, these are not run a third time.
  const results = repeated.results.map((result) => ({ ...result, isRepeated: true }));
  stage.checked = { ...repeated, results };
  noteFailedProjects(state, listErrorsOf(stage.checked));
}

/** One that throws costs only its own edit. */
async function tryProposer(name: ProposerName, propose: Proposer, repair: Repair): Promise<void> {
  const { state, step } = repair;
  const proposal = await propose().catch((error: unknown) => {
    step.context.signal.throwIfAborted();
    step.context.logger.warn(`The repair goes on without "${name}", which failed: ${messageOf(error)}`);
    return undefined;
  });
  if (proposal) await settle(proposal, repair);
  else state.spent.push(name);
}

/** One call mends many causes, so a file that is refused must not cost the errors that were mended in the others. */
async function settleAgentsEdit(proposal: Proposal, repair: Repair): Promise<Verdict> {
  storeEdits(repair, proposal);
  const verdict = await settle(proposal, repair);
  if (verdict.type !== 'refused') return verdict;

  const refused = new Set(listObjectedPaths(verdict.objection));
  const asked = new Set([
    ...proposal.addressed.flatMap(({ path }) => (path ? toTreePath(path, repair.step) : [])),
    ...getLatest(repair.state).unread.map(({ path }) => path),
  ]);
  const changes = proposal.changes.filter(({ path }) => asked.has(path) && !refused.has(path));
  if (refused.size === 0 || changes.length === 0) return verdict;
  return settle({ ...proposal, by: `${proposal.by}, without those files`, changes, isInTree: false }, repair);
}

async function settle(given: Proposal, repair: Repair): Promise<Verdict> {
  const { state, step } = repair;
  if (given.changes.length > 0 && !given.isInTree) await followSaves(repair);
  const proposal = given.editor === 'agent' ? await regenerate(given, repair) : given;
  const before = getLatest(state).checked;
  const verdict = await accept(proposal, repair);
  proposal.hear?.(verdict);
  const diff = proposal.editor === 'agent' ? await diffForBrief(proposal.changes, step) : undefined;

  if (verdict.type === 'kept') {
    addStage(verdict.edit, proposal.drafts, verdict.after, repair);
    noteRestored(repair);
    if (proposal.editor === 'agent') await learnFromEdit(verdict.edit, before, repair);
  }
  if (verdict.type === 'unchanged' && verdict.after) updateStage(verdict.after, repair);
  if (verdict.type === 'weakened') state.halt = verdict;
  if (verdict.type === 'harmful') noteFailedProjects(state, verdict.after.comparison.fresh);
  noteSetback({ by: proposal.by, diff }, verdict, repair);
  if (verdict.type === 'refused' && verdict.objection.type === 'loses-tests') await dropUnproved(repair);
  // The edit itself may be right, and is paid for.
  storeEdits(repair, verdict.type === 'weakened' && proposal.editor === 'agent' ? proposal : undefined);
  return verdict;
}

/** The tests may have been lost by any edit since they last ran. */
async function dropUnproved(repair: Repair): Promise<void> {
  const proved = repair.state.stages.findLastIndex(({ checked }) => checked.isComplete);
  await goBack(Math.max(0, proved), repair);
  storeEdits(repair);
}

async function retreat(stage: number, repair: Repair): Promise<void> {
  const { state } = repair;
  const by = listEdits(state)[stage]?.by;
  if (by === undefined) throw new Error(`No edit follows stage ${stage}.`);
  await goBack(stage, repair);
  const outcome = 'taken back after all, with any later edit, as that led nowhere';
  state.setbacks.push({ ...noteAttempt({ by, outcome }, repair), at: state.stages.length });
  // What the budget has cut short may yet lead somewhere.
  if (state.halt?.type !== 'over-budget') storeEdits(repair);
}

function noteSetback(
  { by, diff }: { by: string; diff?: string },
  verdict: Verdict,
  { state, step }: Repair,
): void {
  const outcome = describeVerdict(verdict, state, step);
  noteAttempt({ by, outcome }, { state, step });
  const isPlainGain =
    verdict.type === 'kept' &&
    (verdict.after.comparison.isGain || isWantedUnseen(verdict.edit)) &&
    getLatest(state).caused.length === 0;
  if (!isPlainGain && (verdict.type === 'overtaken' || !isGreen(getLatest(state).checked)))
    state.setbacks.push(
      getScrubber(step).value({
        by,
        outcome,
        diff,
        isKept: verdict.type === 'kept',
        at: state.stages.length,
      }),
    );
}
