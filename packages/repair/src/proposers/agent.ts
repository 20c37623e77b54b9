// One call to the agent whose turn it is, about every open cause that fits.
import { AgentError, type NamedAgent, OverBudget } from '#agents';
import { type ErrorSite, isGreen, takePutBack } from '#checks';
import type { Change } from '#core';
import { Suspension } from '#disk';
import { count, nameSome } from '#terminal';
import { takeBack } from '../accept/accept';
import { readAnswer } from '../brief/answer';
import { type Brief, chooseBrief, noteSamples } from '../brief/choose';
import { whyHopeless } from '../brief/hopeless';
import { writeBrief } from '../brief/write';
import { findCorrections } from '../drafts/corrections';
import { noteReading } from '../drafts/reading';
import { noteAttempt, noteRemark } from '../report/attempts';
import { writeRecord } from '../report/record';
import { describeExtent } from '../state/causes';
import type { Proposal, Repair, Verdict } from '../state/proposal';
import { getLatest, listOpenErrors } from '../state/queries';
import type { Question, RepairStep } from '../state/step';
import { getScrubber, toWorkspacePath } from '../state/workspace';
import { type Collected, collectEdits, readEditsSince } from './collect-edits';
import { storeEdits } from './earlier-run';

type Reply = { type: 'answered'; answer: string } | { type: 'failed'; error: AgentError };

export async function askAgent(
  repair: Repair,
  settle: (proposal: Proposal) => Promise<Verdict>,
): Promise<void> {
  const { state, step, settings } = repair;
  const { turn, waitedAt } = state;
  const agent = settings.agents[turn.agent];
  if (!agent) throw new Error('No agent is left to ask.');
  const hasErrors = listOpenErrors(state).length > 0;
  const hopeless = waitedAt || !hasErrors ? undefined : whyHopeless(getLatest(state).checked, step);
  if (hopeless) return void (state.halt = { type: 'hopeless', message: hopeless });

  const by = `${agent.name}, attempt ${turn.calls + 1}`;
  const isByPerson = agent.settings.type === 'person';
  const brief = chooseBrief(agent, repair);
  const question = await writeBrief(brief, agent, repair);
  const { prompt } = question;
  if (!waitedAt) step.context.logger.info(`asking ${by}: ${describeBrief(brief, repair)}`);
  const { result: reply, ignored, ...edits } = await call(agent, question, repair);
  turn.calls++;
  noteSamples(brief, repair);
  state.waitedAt = undefined;

  const failure = reply.type === 'failed' ? reply.error : undefined;
  const answer = reply.type === 'answered' ? readAnswer(reply.answer, prompt, brief) : undefined;
  const reason = answer?.decline;
  const hasEdits = edits.changes.length > 0;
  const addressed = brief.causes.flatMap(({ listed }) => listed);
  const corrections = findCorrections(edits.changes, repair);
  // What an agent has done before the budget ran out is paid for, and may be right.
  const isJudged = failure
    ? failure instanceof OverBudget && hasEdits
    : hasEdits || (reason === undefined && addressed.length > 0);
  // A person may have mended what no file of the tree shows.
  const depth = isByPerson ? 'everything' : undefined;
  const remark = answer?.remark ? { by, text: getScrubber(step).text(answer.remark) } : undefined;
  if (remark) noteRemark(remark, repair);
  const said = { remark, stated: answer?.stated, isCorrection: corrections.paths.length > 0 || undefined };
  const verdict = isJudged
    ? await settle({ ...edits, ...said, by, editor: 'agent', isByPerson, addressed, depth })
    : undefined;
  if (!isJudged && edits.isInTree) await takeBack(edits.changes, { mayHoldSaves: true }, step);

  state.experience.differing.push(...(answer?.differing ?? []));
  const unread = getLatest(state).unread.length;
  const read = answer && reason === undefined ? brief.drafts.listed : [];
  const keptPaths = verdict?.type === 'kept' ? verdict.edit.changes.map(({ path }) => path) : [];
  corrections.faulted.push(...(answer?.disputed ?? []));
  noteReading({ read, corrections, keptPaths }, repair);
  if (corrections.faulted.length > 0) storeEdits(repair);
  turn.hasDeclinedDrafts ||= reason !== undefined && brief.drafts.listed.length > 0;
  noteGain(verdict, { hasRead: getLatest(state).unread.length < unread }, brief, repair);
  noteIgnoredEdits(by, ignored, repair);
  if (!edits.isInTree) warnOfEscape(agent, addressed, edits.suspected, step);
  if (failure) noteFailure(by, failure, repair);
  if (read.length > 0) noteAttempt({ by, outcome: `read ${count(read.length, 'draft')}` }, repair);
  if (reason === undefined) return;
  noteAttempt({ by, outcome: `declined: ${reason}` }, repair);
  state.declines.push(getScrubber(step).text(`${by} declined: ${reason}`));
  const declined = hasEdits ? addressed : brief.causes.flatMap(({ errors }) => errors);
  // An edit that was refused says nothing of what the agent can mend.
  if (!hasEdits || verdict?.type === 'kept') turn.declined.push(...declined.map(({ id }) => id));
}

/** Gives the reply of an agent that is no person, and the edits that came with it. */
export function putQuestion(
  agent: NamedAgent,
  question: Question,
  step: RepairStep,
): Promise<Collected<Reply>> {
  return collectEdits(step, (where) => getReply(agent, question, where));
}

function describeBrief({ causes, drafts }: Brief, { state }: Repair): string {
  const errors = listOpenErrors(state).length;
  const projects = [...new Set(causes.flatMap((cause) => cause.projects))];
  const listed = causes.reduce((total, cause) => total + cause.listed.length, 0);
  const others = listed < errors ? `, of ${errors} that are left` : '';
  const parts = [
    listed > 0 && `${describeExtent(listed, projects)}, from ${count(causes.length, 'cause')}${others}`,
    drafts.listed.length > 0 && `${count(drafts.listed.length, 'draft')} to read`,
  ];
  return parts.filter(Boolean).join('; ');
}

async function call(
  agent: NamedAgent,
  question: Question,
  { state, step }: Repair,
): Promise<Collected<Reply>> {
  if (agent.settings.type !== 'person') return putQuestion(agent, question, step);

  writeRecord([], { state, step });
  const done = state.waitedAt && step.resumption;
  const result = await getReply(agent, { ...question, done }, step).catch((error: unknown) => {
    if (error instanceof Suspension) error.carried = { ...state, waitedAt: step.tree.takeSnapshot() };
    throw error;
  });
  const edits = state.waitedAt ? readEditsSince(state.waitedAt, step.tree) : { changes: [] };
  return { ...edits, result, ignored: [] };
}

async function getReply(agent: NamedAgent, question: Question, step: RepairStep): Promise<Reply> {
  try {
    return { type: 'answered', answer: await step.ask(agent, question) };
  } catch (error) {
    if (!(error instanceof AgentError) || step.context.signal.aborted) throw error;
    return { type: 'failed', error };
  }
}

function noteGain(
  verdict: Verdict | undefined,
  { hasRead }: { hasRead: boolean },
  brief: Brief,
  { state: { turn } }: Repair,
): void {
  const isKept = verdict?.type === 'kept' || verdict?.type === 'unchanged';
  const isGain = isKept && verdict.after?.comparison.isGain === true;
  turn.idleCalls = isGain || hasRead ? 0 : turn.idleCalls + 1;
  if (verdict?.type === 'repeats') turn.ended = 'going-in-circles';
  if (!isGain) for (const { key } of brief.causes) turn.misses[key] = (turn.misses[key] ?? 0) + 1;
}

/** The next brief has this, or the agent would do the same again. */
function noteIgnoredEdits(by: string, dropped: string[], { state, step }: Repair): void {
  const paths = [...dropped, ...takePutBack(step.workspace)];
  if (paths.length === 0 || isGreen(getLatest(state).checked)) return;
  const outcome = `its changes to ${nameSome(paths)} were put back, as git ignores that and no patch can hold it`;
  state.setbacks.push({ by, outcome, at: state.stages.length });
}

function warnOfEscape(
  { name }: NamedAgent,
  addressed: ErrorSite[],
  changes: Change[] = [],
  step: RepairStep,
): void {
  const listed = new Set(addressed.map(({ path }) => path));
  if (!changes.some(({ path }) => listed.has(toWorkspacePath(path, step)))) return;
  step.context.logger.warn(
    `Files with errors changed in your tree while "${name}" edited nothing in its copy. They count as your saves. If it made them, have it edit from its working folder.`,
  );
}

function noteFailure(by: string, error: AgentError, { state, step }: Repair): void {
  if (error instanceof OverBudget) {
    state.halt = { type: 'over-budget', message: error.message };
    return void noteAttempt({ by, outcome: `stopped: ${error.message}` }, { state, step });
  }
  if (error.details.permanent) state.turn.ended = 'agent-unusable';
  const words = [error.message, error.digest?.trim().split('\n').at(-1)].filter(Boolean).join(': ');
  state.setbacks.push({
    ...noteAttempt({ by, outcome: `failed: ${words}` }, { state, step }),
    at: state.stages.length,
  });
}
