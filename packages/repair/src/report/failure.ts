// Says once what is left and where, why the repair stopped, and how to go on.
import { howToName } from '#agents';
import {
  type CheckedTree,
  type CheckResult,
  describeResults,
  isBlocked,
  listErrors,
  listErrorsOf,
  listFailures,
} from '#checks';
import type { Failure } from '#core';
import { count, nameSome } from '#terminal';
import { describeFindings } from '../accept/honesty';
import type { StopReason } from '../loop/next-step';
import { groupByCause } from '../state/causes';
import type { Repair } from '../state/proposal';
import { getLatest } from '../state/queries';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';
import { describeOffers, type Offered } from './offers';
import { offerSuppressions } from './suppressions';

const MOST_LEFT_SHOWN = 30;

/** What a failed repair leaves behind. */
export interface Leftovers extends Offered {
  /** Its edits stay in the tree. */
  isPartial: boolean;
  hasEdits: boolean;
  /** Another check of the workflow, which fails with those edits. */
  brokenCheck?: string;
}

export function describeFailure(reason: StopReason, leftovers: Leftovers, repair: Repair): Failure {
  const { state, step, settings } = repair;
  const { isPartial, hasEdits, brokenCheck, offers, findings, patch } = leftovers;
  const hasOffer = offers.length > 0 || findings.length > 0;
  const { checked } = getLatest(state);
  const isUnstaffed = reason.type === 'no-agent' && settings.agents.length === 0 && !settings.hasChosenAgents;
  // A run that its budget has stopped goes on by itself, and needs no patch applied.
  const isOffered = hasEdits && !isPartial && !hasOffer && reason.type !== 'over-budget';
  const lines = [
    `${[describeLeft(checked) || describePass(reason), describeReason(reason, step)].filter(Boolean).join(': ')}.`,
    isUnstaffed && `No agent is named. ${howToName(step.config)}`,
    ...state.declines,
    state.rejected &&
      !hasOffer &&
      `You have rejected such edits before, so they need "allow": ${describeFindings(state.rejected, step)}.`,
    brokenCheck && `No edit is kept, as \`${brokenCheck}\` fails with them.`,
    isPartial && 'The edits that mended the rest are kept. Run it again to go on from here.',
    settings.keepProgress && (isPartial || !hasEdits) && offerSuppressions(checked, step),
    hasOffer && describeOffers(leftovers, repair),
    isOffered && `The best attempt is kept. To go on from it by hand: knack apply ${patch}`,
  ];
  // Another try would start on the offered edits, and find that the checks pass.
  return {
    message: lines.filter(Boolean).join('\n'),
    digest: listLeft(checked, step),
    isFinal: hasOffer || undefined,
  };
}

function describePass({ type }: StopReason): string {
  return type === 'doubtful'
    ? 'A person must accept this repair'
    : 'The checks pass, but some callers may be wrong';
}

function describeLeft(checked: CheckedTree): string {
  const quote = ({ command }: CheckResult) => `\`${command}\``;
  const errors = listErrorsOf(checked).length;
  const blocked = checked.results.filter(isBlocked).map(quote);
  const clauses = [
    errors > 0 &&
      `${count(errors, 'error')} ${errors > 1 ? 'are' : 'is'} left, in ${nameSome(listFailures(checked).map(quote))}`,
    blocked.length > 0 && `${nameSome(blocked)} did not run`,
  ];
  return clauses.filter(Boolean).join('; ');
}

/** The other reasons have lines of their own. */
function describeReason(reason: StopReason, step: RepairStep): string | undefined {
  switch (reason.type) {
    case 'over-budget':
    case 'hopeless':
      return reason.message;
    case 'weakened': {
      const isOutside = reason.findings.some(({ path }) => !step.tree.mayWrite(path));
      const where = isOutside
        ? 'outside "writes", where no edit is undone'
        : "by a change that is not the repair's to undo";
      return `a check was weakened ${where}: ${describeFindings(reason.findings, step)}`;
    }
    case 'no-gain':
      return reason.calls > 1
        ? `the last ${reason.calls} calls gained nothing`
        : 'the last call gained nothing';
    case 'out-of-attempts':
      return `the agent has had its ${count(reason.calls, 'attempt')}`;
    case 'going-in-circles':
      return 'the agent was going in circles';
    case 'agent-unusable':
      return 'the agent cannot be used';
    default:
      return undefined;
  }
}

function listLeft(checked: CheckedTree, step: RepairStep): string {
  const errors = groupByCause(listErrorsOf(checked), readGraph(step)).flatMap((cause) => cause.errors);
  const failures = listFailures(checked);
  // An error with no place may need all the words that it has.
  const unplaced = failures.find((failure) => failure.errors.every(({ file, test }) => !file && !test));
  const placed = errors.filter((error) => !unplaced?.digest || !unplaced.errors.includes(error));
  const blocked = failures.length === 0 ? checked.results.filter(isBlocked) : [];
  return [
    listErrors(placed, { most: MOST_LEFT_SHOWN }),
    describeResults([...(unplaced ? [unplaced] : []), ...blocked]),
  ]
    .filter(Boolean)
    .join('\n\n');
}
