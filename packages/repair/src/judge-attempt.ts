// Decides whether what has just been tried may stay. `repair.ts` acts on the answer.
import { claimSynced, InstallError, noteInstalls } from '#checks';
import { CommandError } from '#core';
import { nameSome, oneLine } from '#terminal';
import { type CheckedTree, compareTrees, failuresOf } from './checked-tree';
import type { Honesty } from './honesty';
import { measure, type Measurement } from './measure';
import type { Progress } from './progress';
import { diffForPrompt } from './prompt';
import type { RepairStep } from './step';

export type Editor = 'fixer' | 'instinct' | 'agent';

export type Judgement = { diff?: string } & (
  | { type: 'keep'; after: CheckedTree; hasEdits: boolean }
  | { type: 'worse'; after: CheckedTree }
  | { type: 'refused'; reason: string }
);

export async function judgeAttempt(
  editor: Editor,
  { start, now }: Progress,
  honesty: Honesty,
  step: RepairStep,
): Promise<Judgement> {
  const { tree, site } = step;
  const isTrusted = editor === 'fixer';
  noteInstalls(site);
  const edited = tree.takeSnapshot();
  const doubted = isTrusted ? [] : honesty.doubtedPaths(now.mark, edited);
  const strayed = tree.edits(now.mark, edited).outside.map(({ path }) => path);
  const synced = await claimSynced([...doubted, ...strayed], now.mark, edited, site);

  const { inside, outside } = tree.edits(now.mark, edited);
  const hasEdits = inside.length + outside.length > 0;
  const diff = isTrusted ? undefined : await diffForPrompt(inside, step);
  const refuse = (reason: string): Judgement => ({ type: 'refused', reason, diff });

  const strays = tree.straysAmong(outside).map(({ path }) => path);
  if (strays.length > 0) return refuse(`rejected: it changed ${nameSome(strays)}, outside "writes"`);
  const byDiff = isTrusted ? undefined : honesty.objectionTo(now.mark, edited, synced);
  if (byDiff) return refuse(byDiff);

  let measured: Measurement;
  try {
    measured = await measure(step);
  } catch (error) {
    return refuse(whyUnchecked(error, step));
  }
  const { checked: after, results } = measured;
  const runs = { results, earlier: [start, now] };
  const byRuns = isTrusted
    ? undefined
    : honesty.objectionTo(now.mark, after.mark, [...synced, ...measured.synced], runs);
  if (byRuns) return refuse(byRuns);

  const stillFails = failuresOf(after).length > 0;
  const change = compareTrees(after, now);
  if (stillFails && editor === 'instinct' && change >= 0) return refuse('undone, as it did not help');
  if (stillFails && hasEdits && change > 0) return { type: 'worse', after, diff };
  return { type: 'keep', after, hasEdits, diff };
}

/** Throws on what is no fault of the attempt. */
function whyUnchecked(error: unknown, { context }: RepairStep): string {
  if (error instanceof CommandError && !context.signal.aborted)
    return `undone, as ${error.message}: ${oneLine(error.digest, 400)}`;
  if (!(error instanceof InstallError)) throw error;
  return `undone, as its packages cannot be installed: ${oneLine(error.digest || error.message, 400)}`;
}
