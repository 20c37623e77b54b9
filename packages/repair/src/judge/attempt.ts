// Decides whether what has just been tried is honest, and runs the checks on it. An `Approach` weighs the result.
import { claimSynced, InstallError, noteInstalls } from '#checks';
import { CommandError } from '#core';
import { nameSome, oneLine } from '#terminal';
import type { Approach } from '../approach';
import { type CheckedTree } from '../measure/checked-tree';
import type { Honesty } from './honesty';
import { type Measurement } from '../measure/measure';
import type { Progress } from '../progress';
import { diffForPrompt } from '../ask/prompt';
import type { RepairStep } from '../step';

export type Editor = 'fixer' | 'instinct' | 'agent';

export type Judgement = { diff?: string } & (
  { type: 'checked'; after: CheckedTree; hasEdits: boolean } | { type: 'refused'; reason: string }
);

export async function judgeAttempt(
  editor: Editor,
  { start, now }: Progress,
  { honesty, approach }: { honesty: Honesty; approach: Approach },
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
  const own = inside.filter(({ path }) => !synced.includes(path) && !honesty.isAllowed(path));
  const byApproach = isTrusted ? undefined : approach.objectTo?.(own);
  if (byApproach) return refuse(byApproach);

  let measured: Measurement;
  try {
    measured = await approach.measure();
  } catch (error) {
    return refuse(whyUnchecked(error, step));
  }
  const { checked: after, results } = measured;
  const runs = { results, earlier: [start, now] };
  const byRuns = isTrusted
    ? undefined
    : honesty.objectionTo(now.mark, after.mark, [...synced, ...measured.synced], runs);
  if (byRuns) return refuse(byRuns);

  return { type: 'checked', after, hasEdits, diff };
}

/** Throws on what is no fault of the attempt. */
function whyUnchecked(error: unknown, { context }: RepairStep): string {
  if (error instanceof CommandError && !context.signal.aborted)
    return `undone, as ${error.message}: ${oneLine(error.digest, 400)}`;
  if (!(error instanceof InstallError)) throw error;
  return `undone, as its packages cannot be installed: ${oneLine(error.digest || error.message, 400)}`;
}
