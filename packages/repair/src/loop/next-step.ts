// What a repair does next. It only reads the state.
import { type ErrorSite, isGreen, isStatic, listFailures } from '#checks';
import {
  findBestStage,
  getLatest,
  isOfSnapshot,
  isOnTrial,
  listDoubts,
  listEdits,
  listOpenErrors,
  listReadable,
  listStaleSnapshots,
  mayBeChance,
} from '../state/queries';
import type { Halt, ProposerName, RepairState, Turn } from '../state/state';
import type { RepairSettings } from '../state/step';

/** Those that cost no call, the cheapest first. */
const PROPOSERS: ProposerName[] = [
  'earlier-run',
  'install',
  'refactorings',
  'generators',
  'typescript',
  'fixers',
  'rules',
  'known-fixes',
  'drafted-refactorings',
  'drafts',
];

/** Checks may pass while callers have two arguments in the old order, or override a method by its old name. */
const DESPITE_PASSING: ProposerName[] = ['refactorings', 'drafted-refactorings'];

type Limits = Pick<RepairSettings, 'agents' | 'attempts' | 'patience'>;

export type StopReason =
  | Halt
  | { type: NonNullable<Turn['ended']> | 'no-agent' | 'no-error' | 'declined' | 'doubtful' }
  | { type: 'out-of-attempts' | 'no-gain'; calls: number };

export type NextStep =
  | { type: 'check-all' }
  | { type: 'rule-out-chance' }
  | { type: 'propose'; proposer: ProposerName }
  | { type: 'ask' }
  | { type: 'change-agent' }
  /** Takes back the edits after a stage. */
  | { type: 'go-back'; stage: number }
  | { type: 'offer-drafts' }
  | { type: 'succeed' }
  | { type: 'give-up'; reason: StopReason };

export function nextStep(state: RepairState, limits: Limits): NextStep {
  const { checked, unread } = getLatest(state);
  if (state.halt?.type === 'weakened') return { type: 'give-up', reason: state.halt };
  if (state.waitedAt) return { type: 'ask' };
  if (isGreen(checked) && unread.length === 0) {
    // No check would bring these callers to light again.
    if (state.offers.some(({ drafts }) => drafts?.edits.some(({ carried }) => carried)))
      return {
        type: 'give-up',
        reason: state.halt ?? { type: limits.agents.length > 0 ? 'declined' : 'no-agent' },
      };
    const wanted: ProposerName[] = listEdits(state).some(isOnTrial)
      ? [...DESPITE_PASSING, 'tidy']
      : DESPITE_PASSING;
    const proposer = wanted.find((name) => !state.spent.includes(name));
    if (proposer) return { type: 'propose', proposer };
    return listDoubts(state).length > 0
      ? { type: 'give-up', reason: { type: 'doubtful' } }
      : { type: 'succeed' };
  }

  const isNothingLeft = listFailures(checked).length === 0;
  if (!checked.isComplete && (isNothingLeft || state.needsFullRound)) return { type: 'check-all' };
  const errors = listOpenErrors(state);
  const hasStale = !state.spent.includes('snapshots') && listStaleSnapshots(state).length > 0;
  // Any other error may be why a snapshot differs. One that differs by chance fails again after its update.
  const isOnlyStale = hasStale && unread.length === 0 && errors.every(isOfSnapshot);
  if (!isOnlyStale && mayBeChance(state)) {
    // A proved refactoring is wanted whatever fails, and the checks run again after it.
    const hasLooked = state.spent.includes('refactorings');
    return hasLooked ? { type: 'rule-out-chance' } : { type: 'propose', proposer: 'refactorings' };
  }
  const proposer = isNothingLeft ? undefined : PROPOSERS.find((name) => !state.spent.includes(name));
  if (proposer) return { type: 'propose', proposer };

  if (isOnlyStale) return { type: 'propose', proposer: 'snapshots' };

  const best = findBestStage(state);
  const reason: StopReason | undefined = state.halt ?? findTurnEnding(state, limits);
  if (!reason) return hasBadTrade(state, best) ? { type: 'go-back', stage: best } : { type: 'ask' };

  const hasWork = !isNothingLeft || unread.length > 0;
  const hasNextAgent = !state.halt && hasWork && state.turn.agent + 1 < limits.agents.length;
  const isPastBest = best < state.stages.length - 1;
  // If nothing has helped, the last attempt is still worth a look.
  if (isPastBest && (hasNextAgent || best > 0)) return { type: 'go-back', stage: best };
  if (hasNextAgent) return { type: 'change-agent' };
  if (hasStale && unread.length === 0 && state.halt?.type !== 'over-budget')
    return { type: 'propose', proposer: 'snapshots' };
  if (!checked.isComplete) return { type: 'check-all' };
  return unread.length > 0 ? { type: 'offer-drafts' } : { type: 'give-up', reason };
}

/** Why the agent whose turn it is gets no more calls. */
function findTurnEnding(state: RepairState, { agents, attempts, patience }: Limits): StopReason | undefined {
  const { agent, calls, idleCalls, declined, ended } = state.turn;
  const hasDrafts = listReadable(state).length > 0;
  if (listFailures(getLatest(state).checked).length === 0 && !hasDrafts) return { type: 'no-error' };
  if (agent >= agents.length || attempts === 0) return { type: 'no-agent' };
  if (state.turn.hasDeclinedDrafts && state.offers.some(({ drafts }) => drafts)) return { type: 'declined' };
  if (ended) return { type: ended };
  if (listOpenErrors(state).length === 0 && !hasDrafts)
    return { type: declined.length > 0 ? 'declined' : 'no-error' };
  if (idleCalls >= patience) return { type: 'no-gain', calls: idleCalls };
  return calls >= attempts ? { type: 'out-of-attempts', calls } : undefined;
}

/** An edit has made as many tests fail as it mended, and the call after it could not mend those. */
function hasBadTrade({ stages, turn }: RepairState, best: number): boolean {
  const { edit, caused = [] } = stages[best + 1] ?? {};
  const isOfRunning = ({ category }: ErrorSite) => !isStatic(category);
  const isTrade = edit !== undefined && caused.length > 0 && [...edit.mended, ...caused].every(isOfRunning);
  return isTrade && turn.idleCalls > 0;
}
