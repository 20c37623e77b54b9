// The one place where a run's edits are accepted: every check has passed on the very tree that is left.
import { lstatSync } from 'node:fs';
import { onDisk, unlessMissing } from '#disk';
import { nameSome } from '#terminal';
import { findDiscards } from '../ownership/user-git';
import type { Snapshot } from '../snapshot/tree';
import type { Failure } from '../task';
import { Context } from './context';
import { keepIgnoredOfCopy } from './ignored-of-copy';
import type { EngineWorkflow } from './options';
import { RunTree } from './run-tree';
import { type Outcome, schedule } from './schedule';
import { Session } from './session';
import { describeOutputs, describeUnsettled, type Settled, Settling } from './recheck-on-change';

/** Runs what is left of the tasks and checks, and the checks again for as long as the tree changes under them. */
export async function runUntilAccepted(
  session: Session,
  runTree: RunTree,
  workflow: EngineWorkflow,
  signal: AbortSignal,
): Promise<Outcome> {
  const settling = new Settling(runTree.tree, runTree.base);
  const judge = new EditJudge(session, runTree, workflow, signal);
  for (;;) {
    const outcome = await schedule(session, workflow.tasks, signal);
    await session.commands?.endLingering();
    if (outcome.kind !== 'passed') return outcome;

    let final = runTree.close();
    runTree.stopIfFilesReplaced();
    const round = runTree.takeCheckRound();
    let settled: Settled = round ? settling.judge(round, final) : { type: 'settled' };

    if (settled.type === 'settled' || settled.type === 'outputs') {
      const { error, tookTime } = await judge.judge(settling.changed);
      if (error) return { kind: 'failed', error, abandoned: [] };
      const now = tookTime ? runTree.snapshot() : final;
      if (round && now.tree !== final.tree) settled = settling.judge({ ...round, from: final }, now);
      if (settled.type === 'again') final = now;
    }
    if (settled.type === 'unsettled')
      return { kind: 'failed', error: { message: describeUnsettled(settled.paths) }, abandoned: [] };
    if (settled.type === 'again') {
      repeatChecks(session, workflow, settled.paths);
      runTree.open(final, { goesOn: true });
      continue;
    }

    if (settled.type === 'outputs') session.log('warn', describeOutputs(settled.paths));
    const doubted = findDoubted(session, runTree, final, {
      paths: settling.changed,
      lastRoundAt: round?.startedAt,
    });
    if (runTree.isolated) keepIgnoredOfCopy(session, runTree, final);
    const passedOn = settled.type === 'settled' ? final.id : undefined;
    const undone = workflow.describeShortfall?.(new Context(session, 'end', signal));
    const shortfall = undone ? session.scrubber.text(undone) : undefined;
    session.record({ type: 'edits-accepted', passedOn, doubted: doubted || undefined, shortfall });
    return outcome;
  }
}

/** Asks the workflow what it makes of the edits. */
class EditJudge {
  private isProven = false;

  constructor(
    private readonly session: Session,
    private readonly runTree: RunTree,
    private readonly workflow: EngineWorkflow,
    private readonly signal: AbortSignal,
  ) {}

  /** If it took time, the tree may have changed meanwhile. */
  async judge(changedDuringChecks: readonly string[]): Promise<{ error?: Failure; tookTime?: boolean }> {
    const { session, runTree, workflow, signal } = this;
    const { outside } = runTree.work();
    if (outside.length > 0) await workflow.claim?.(outside, new Context(session, 'sync', signal));

    const work = runTree.work();
    const message = workflow.accept?.({ inside: work.inside, outside: runTree.straysAmong(work.outside) });
    if (message) return { error: { message } };

    // A named edit that the user has committed has been judged like any other.
    const others = session.state.knowsItsEdits ? work.outside : [...work.outside, ...work.kept];
    // What changed only once the checks had begun did not make them pass the first time.
    const hasHelped = others.some(({ path }) => !changedDuringChecks.includes(path));
    if (runTree.isolated || !hasHelped || !workflow.prove || this.isProven) return {};
    this.isProven = true;
    const error = await workflow.prove(others, new Context(session, 'patch alone', signal));
    if (error) runTree.noteStrays(work.outside);
    return { error: error && session.failure(error), tookTime: true };
  }
}

function repeatChecks(session: Session, { tasks }: EngineWorkflow, paths: readonly string[]): void {
  const what = paths.length > 0 ? `${nameSome(paths)} changed` : 'Git ran';
  session.log('warn', `${what} while the checks ran, so they ran again.`);
  for (const { id, role } of tasks) if (role === 'check') session.record({ type: 'task-reset', task: id });
}

/** Whether some of the edits may be the user's. Such a patch is kept, but never replayed. */
function findDoubted(
  session: Session,
  runTree: RunTree,
  final: Snapshot,
  during: { paths: string[]; lastRoundAt?: number },
): boolean {
  const { guard } = session.state.header;
  if (runTree.isUnattended) return false;
  const { inside, saved: namedSaves } = runTree.work();
  // A check that writes a file does so every time.
  const isRewritten = (path: string) => {
    const stat = unlessMissing(() => lstatSync(onDisk(runTree.tree.root, path)));
    return stat !== undefined && stat.ctimeMs >= (during.lastRoundAt ?? Infinity);
  };
  const edited = new Set(inside.map(({ path }) => path));
  const saved = runTree.isolated ? [] : during.paths.filter((path) => edited.has(path) && !isRewritten(path));
  saved.push(...namedSaves.map(({ path }) => path));
  if (!guard?.proposes) return saved.length > 0;

  if (saved.length > 0)
    session.log('warn', `The change to ${nameSome(saved)} may be yours, so this result is not cached.`);
  const discarded = findDiscards(runTree.tree, runTree.base, runTree.isolated ? runTree.base : final, inside);
  if (discarded.length > 0) {
    session.log(
      'warn',
      `Work that git does not have is gone from ${nameSome(discarded)}, so this result is not cached. A rollback brings it back.`,
    );
  }
  return saved.length + discarded.length > 0;
}
