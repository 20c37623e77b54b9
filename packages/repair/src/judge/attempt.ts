// Decides whether what has just been tried is honest, and runs the checks on it. An `Approach` weighs the result.
import { claimSynced, InstallError, noteInstalls } from '#checks';
import { CommandError, type SnapshotId } from '#core';
import { type Finding } from '#guard';
import { nameSome, oneLine } from '#terminal';
import { type Approach, type Editor } from '../approach';
import { type CheckedTree, errorsOf, isGreen } from '../measure/checked-tree';
import type { Honesty } from './honesty';
import type { Offer } from './offers';
import { findDoubtedTestEdits, isOfTests, tryOriginalTests } from './original-tests';
import { type Measurement } from '../measure/measure';
import type { Progress } from '../progress';
import { diffForPrompt } from '../ask/prompt';
import type { RepairStep } from '../step';

export type Judgement = { diff?: string } & (
  | { type: 'checked'; after: CheckedTree; hasEdits: boolean }
  | { type: 'refused'; reason: string; offer?: Offer }
);

export interface Judges {
  honesty: Honesty;
  approach: Approach;
  /** Says whether a formatter has run. */
  format(before: CheckedTree, after: CheckedTree): Promise<boolean>;
}

const REJECTED = 'rejected, as it weakens the check: ';

export async function judgeAttempt(
  editor: Editor,
  progress: Progress,
  judges: Judges,
  step: RepairStep,
): Promise<Judgement> {
  const { honesty, approach } = judges;
  const { tree, site } = step;
  const { now } = progress;
  const isTrusted = editor === 'fixer';
  noteInstalls(site);
  const edited = tree.takeSnapshot();
  const suspected = isTrusted ? [] : await honesty.examine(now.mark, edited, errorsOf(now));
  const strayed = tree.edits(now.mark, edited).outside;
  const doubted = [...suspected.filter(({ kind }) => kind === 'settings'), ...strayed].map(
    ({ path }) => path,
  );
  const synced = await claimSynced(doubted, now.mark, edited, site);
  const findings = suspected.filter(({ path }) => !synced.includes(path));

  const { inside, outside } = tree.edits(now.mark, edited);
  const hasEdits = inside.length + outside.length > 0;
  const diff = isTrusted ? undefined : await diffForPrompt(inside, step);
  const refuse = (reason: string): Judgement => ({ type: 'refused', reason, diff });

  const strays = tree.straysAmong(outside).map(({ path }) => path);
  if (strays.length > 0) return refuse(`rejected: it changed ${nameSome(strays)}, outside "writes"`);
  const pinning = step.upgrade?.objectTo(inside);
  if (pinning) return refuse(pinning);
  honesty.refuseLasting(findings, now.mark, edited);
  const mayBeCleared = findDoubtedTestEdits(findings, now.mark, edited, step).length > 0;
  const cheats = findings.filter((one) => one.verdict === 'cheat' && !(mayBeCleared && isOfTests(one)));
  if (cheats.length > 0 || (editor !== 'agent' && findings.length > 0))
    return refuse(REJECTED + honesty.describe(findings));
  const own = inside.filter(({ path }) => !synced.includes(path) && !honesty.allowed.coversAll(path));
  const byApproach = isTrusted ? undefined : approach.objectTo?.(own);
  if (byApproach) return refuse(byApproach);

  try {
    const first = await approach.measure();
    if (isTrusted) return { type: 'checked', after: first.checked, hasEdits };
    const measured = (await judges.format(now, first.checked)) ? await approach.measure() : first;
    // A check may edit files too.
    const later = await honesty.examine(edited, measured.checked.mark);
    const byChecks = later.filter(
      ({ path, verdict }) => verdict === 'cheat' && !measured.synced.includes(path),
    );
    if (byChecks.length > 0) return refuse(REJECTED + honesty.describe(byChecks));
    const settled = await judgeRuns(measured, { findings, edited }, progress, judges, step);
    return settled.type === 'checked' ? { ...settled, hasEdits, diff } : { ...settled, diff };
  } catch (error) {
    return refuse(whyUnchecked(error, step));
  }
}

/** Settles, by how the checks ran, what the diff alone has left open. */
async function judgeRuns(
  measured: Measurement,
  { findings: suspected, edited }: { findings: Finding[]; edited: SnapshotId },
  { start, now }: Progress,
  { honesty, approach }: Judges,
  step: RepairStep,
): Promise<{ type: 'checked'; after: CheckedTree } | { type: 'refused'; reason: string; offer?: Offer }> {
  const { tree, context } = step;
  // An edited test may have rewritten the very file that the original compares with.
  const byChecks = tree.edits(edited, measured.checked.mark).inside.map(({ path }) => path);
  const testEdits = findDoubtedTestEdits(suspected, now.mark, measured.checked.mark, step, byChecks);
  const original =
    testEdits.length > 0 ? await tryOriginalTests(testEdits, measured.checked, approach, step) : undefined;
  const cleared = original ? suspected.filter(isOfTests) : [];
  const findings = suspected.filter((one) => !cleared.includes(one));
  const asksLess = cleared.some(
    ({ kind, verdict }) => verdict === 'cheat' || kind === 'test-removed' || kind === 'assertion',
  );
  if (original && !asksLess) tree.put(testEdits);
  const { checked: after } = original && asksLess ? original : measured;

  const explainsLoss = findings.some(({ kind }) => kind === 'test-removed');
  const lost = explainsLoss ? [] : honesty.findLostTests(after, [start, now]);
  const cheats = findings.filter(({ verdict }) => verdict === 'cheat');
  if (cheats.length + lost.length > 0)
    return {
      type: 'refused',
      reason: REJECTED + [honesty.describe(cheats), ...lost].filter(Boolean).join('; '),
    };
  if (findings.length === 0) {
    if (asksLess)
      context.logger.warn(
        `The original tests pass on the new source, so they stay as they were. The edit: ${honesty.describe(cleared)}`,
      );
    return { type: 'checked', after };
  }

  const helps = errorsOf(after).length < errorsOf(now).length;
  const offer = {
    changes: tree.edits(now.mark, after.mark).inside,
    findings,
    passes: isGreen(after),
  };
  const reason = `not kept, as only a person can accept it: ${honesty.describe(findings)}`;
  return { type: 'refused', reason, offer: helps ? offer : undefined };
}

/** Throws on what is no fault of the attempt. */
function whyUnchecked(error: unknown, { context }: RepairStep): string {
  if (error instanceof CommandError && !context.signal.aborted)
    return `undone, as ${error.message}: ${oneLine(error.digest, 400)}`;
  if (!(error instanceof InstallError)) throw error;
  return `undone, as its packages cannot be installed: ${oneLine(error.digest || error.message, 400)}`;
}
