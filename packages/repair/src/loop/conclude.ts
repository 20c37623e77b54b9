// Leaves the tree as a repair's result, and gives the task's outcome.
import { FORMAT_CHECK, listUnpassed } from '#checks';
import type { Change, TaskOutcome } from '#core';
import { holdLessons } from '../lessons/hold';
import { storeEdits } from '../proposers/earlier-run';
import { describeFailure, type Leftovers } from '../report/failure';
import { hasPassingOffer } from '../report/offers';
import { reportEnding } from '../report/outputs';
import type { Repair } from '../state/proposal';
import { findHarmlessStage, getLatest, listDoubts, listEdits } from '../state/queries';
import type { Offer, RepairState } from '../state/state';
import { getScrubber } from '../state/workspace';
import { withholdDoubts } from './doubts';
import type { StopReason } from './next-step';
import { goBack } from './stages';

export function concludeSuccess(repair: Repair): Promise<TaskOutcome> {
  const { state } = repair;
  const { checked } = getLatest(state);
  const by =
    listEdits(state).findLast(({ mended, carried }) => mended.length > 0 || carried)?.by ?? state.preparedBy;
  const idle = checked.results.every(({ command }) => command === FORMAT_CHECK) || undefined;
  holdLessons(repair);
  const outcome = by === undefined ? chooseUneditedOutcome(state) : 'fixed';
  return reportEnding({ outcome, by, tree: checked.ranOn, idle }, repair);
}

/** The tree is left at the best attempt, which the run either keeps, or rolls back and holds as its patch. */
export async function concludeFailure(reason: StopReason, repair: Repair): Promise<TaskOutcome> {
  const { state, step } = repair;
  if (listDoubts(state).length > 0) storeEdits(repair);
  const { isPartial, brokenCheck } = await keepProgress(reason, repair);
  if (isPartial) holdLessons(repair);

  const offers = state.offers.toReversed().flatMap((offer) => landOffer(offer, repair));
  const offered = step.tree.join(offers.flatMap(({ changes }) => changes));
  // An offer joins the run's patch. Where that patch stays in the tree, the offer is held apart.
  const heldApart = isPartial && offers.length > 0 ? step.tree.holdApart(offered) : undefined;

  const unread = offers.flatMap(({ drafts }) => drafts?.edits ?? []);
  const findings = [...listDoubts(state), ...offers.flatMap((offer) => offer.findings)];
  const hasEdits = step.tree.hasEdits;
  const leftovers: Leftovers = {
    isPartial,
    hasEdits,
    brokenCheck,
    offers,
    findings,
    patch: heldApart ?? step.context.runId,
  };
  const outputs = {
    outcome: isPartial ? 'partial' : 'failed',
    stopped: reason.type,
    offerPasses: (findings.length + offers.length > 0 && hasPassingOffer(offers, state)) || undefined,
    doubtful: findings.length > 0 ? getScrubber(step).value(findings) : undefined,
    unread: offers.find(({ drafts }) => drafts)?.drafts?.count,
    declined: state.declines.length > 0 ? state.declines : undefined,
  } as const;
  return {
    ...(await reportEnding(outputs, repair, unread)),
    error: describeFailure(reason, leftovers, repair),
  };
}

/** The checks pass with no edit of ours. If they had failed, then a save has mended that, or it was chance. */
function chooseUneditedOutcome(state: RepairState): 'passed' | 'flaky' {
  return state.chance.flaky.length > 0 || state.hasPassedByChance ? 'flaky' : 'passed';
}

/** Only edits that break nothing stay, and the workflow's other checks must pass with them. */
async function keepProgress(
  reason: StopReason,
  repair: Repair,
): Promise<{ isPartial: boolean; brokenCheck?: string }> {
  const { state, step, settings } = repair;
  if (!settings.keepProgress || step.tree.proposes || reason.type === 'weakened') return { isPartial: false };
  await withholdDoubts(repair);
  const harmless = findHarmlessStage(state);
  if (harmless === 0 && state.stages.length > 1) return { isPartial: false };
  await goBack(harmless, repair);
  if (!step.tree.hasEdits) return { isPartial: false };
  const [broken] = listUnpassed(await step.runOtherChecks());
  return { isPartial: !broken, brokenCheck: broken?.command };
}

/** An offer that a later edit or a save has overtaken is left out whole. */
function landOffer(offer: Offer, { step: { tree } }: Repair): Offer[] {
  const { landed, overruled, obstacle } = tree.land(offer.changes);
  const isNews = (changes: Change[]) =>
    offer.drafts !== undefined ||
    offer.findings.some(({ path }) => changes.some((change) => change.path === path));
  if (overruled.length === 0 && !obstacle && isNews(landed)) return [{ ...offer, changes: landed }];
  tree.revert(landed);
  return [];
}
