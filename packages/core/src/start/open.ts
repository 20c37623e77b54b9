import { accessSync, constants, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { hasCode, makePrivateFolder, messageOf, Refusal, runFolder } from '#disk';
import { JOURNAL_VERSION } from '../journal/events';
import { createRunFolder, isLive, parentIdOf, requireRun, type StoredRun } from '../journal/history';
import { RunState } from '../journal/state';
import { enclosingRun, markUnfinished, refuseIfInterrupted, takeTurn } from '../journal/turn';
import type { Lock } from '../process/lock';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { RunTree } from '../run/run-tree';
import { Session } from '../run/session';
import { type Snapshot, Tree, treePath } from '../snapshot/tree';
import type { Values } from '../task';
import { outlineOf, realFolder, withSignal, type Work } from './begin';

/** Starts a new run: its turn in the tree, its first snapshot, its journal. If any fails, nothing has run. */
export function openRun<T>(
  workflow: EngineWorkflow,
  options: EngineOptions & { stateDir: string },
  work: Work<T>,
): Promise<T> {
  return withSignal(options, async (signal) => {
    const { guard, group, origin } = options;
    const cwd = realFolder(options.cwd ?? '.');
    const root = options.root ? realFolder(options.root) : cwd;
    const stateDir = writableState(options.stateDir);
    const holdsTree = guard !== undefined || group;
    const parent = holdsTree ? enclosingRun(stateDir, root, callerOf(options)) : undefined;
    const leavesTreeAlone = guard?.worktree !== undefined || guard?.onlyReads;
    const lock =
      holdsTree && !(parent && leavesTreeAlone)
        ? await turn(stateDir, root, parent, options, signal)
        : undefined;
    let session: Session | undefined;
    try {
      if (holdsTree && !parent) refuseIfInterrupted(stateDir, root);
      const tree = guard && new Tree(stateDir, root);
      const base = tree && firstSnapshot(tree, options);
      if (tree && base) workflow.admit?.(tree, base);

      const runId = createRunFolder(stateDir, parent);
      const disk = { stateDir, folder: runFolder(stateDir, runId) };
      if (holdsTree) markUnfinished(stateDir, root, runId, true);
      session = new Session({ runId, root, cwd, disk }, new RunState(), options);
      session.record({
        type: 'run-started',
        version: JOURNAL_VERSION,
        runId,
        name: workflow.name,
        root: relative(stateDir, root),
        cwd: treePath(root, cwd) ?? '',
        ...storableInputs(session),
        guard: guard && {
          writes: guard.writes,
          isolated: !!guard.worktree,
          proposes: !!(guard.proposes || guard.worktree),
          applies: guard.applies,
        },
        group,
        origin,
        tasks: outlineOf(workflow.tasks, session),
        owner: session.owner,
      });
      session.storedTree = tree;
      if (tree && base && !guard?.worktree) (session.runTree = new RunTree(session, tree, base)).open(base);
      for (const warning of options.warnings ?? []) session.log('warn', warning);
      session.commit();
      lock?.name(runId);
      return await work(session, signal, base).catch(leftUnfinished(runId));
    } finally {
      session?.close();
      lock?.release();
    }
  });
}

/** Takes over a run that no process is driving. */
export function reopen<T>(stored: StoredRun, options: EngineOptions, work: Work<T>): Promise<T> {
  return withSignal(options, async (signal) => {
    const { stateDir, root, folder } = stored;
    const { runId } = stored.state.header;
    refuseIfLive(stored);
    const parent = enclosingRun(stateDir, root, callerOf(options));
    const lock = await turn(stateDir, root, parent, options, signal);
    let session: Session | undefined;
    try {
      // Another process may have taken it over while we waited.
      const { state } = refuseIfLive(requireRun(stateDir, runId));
      const { header } = state;
      if (state.end && !parent && (header.guard || header.group)) refuseIfInterrupted(stateDir, root);
      lock.name(runId);
      const place = { runId, root, cwd: join(root, header.cwd), disk: { stateDir, folder } };
      session = new Session(place, state, { ...options, inputs: { ...header.inputs, ...options.inputs } });
      if (header.guard || header.group) markUnfinished(stateDir, root, runId, true);
      const tree = (session.storedTree = header.guard && new Tree(stateDir, root));
      if (tree && state.base && !header.guard?.isolated) {
        session.runTree = new RunTree(session, tree, tree.load(state.base));
      }
      return await work(session, signal).catch(leftUnfinished(runId));
    } finally {
      session?.close();
      lock.release();
    }
  });
}

/** A fault of the disk, such as its being full, leaves the run as a crash would. */
function leftUnfinished(runId: string): (cause: unknown) => never {
  return (cause) => {
    if (parentIdOf(runId) || (cause as NodeJS.ErrnoException | undefined)?.syscall === undefined) throw cause;
    const ways = `Once that is mended, run "knack resume ${runId}" or "knack rollback ${runId}".`;
    throw new Refusal(`Run ${runId} could not be finished: ${messageOf(cause)}\n${ways}`, { cause });
  };
}

function callerOf({ env }: EngineOptions): string | undefined {
  return env?.KNACK_RUN_ID ?? process.env.KNACK_RUN_ID;
}

function turn(
  stateDir: string,
  root: string,
  parent: string | undefined,
  options: EngineOptions,
  signal: AbortSignal,
): Promise<Lock> {
  return takeTurn({ stateDir, root, parent }, signal, ({ runId = '' }) => options.onWait?.(runId));
}

function refuseIfLive(run: StoredRun): StoredRun {
  const { header, owner } = run.state;
  if (isLive(run))
    throw new Refusal(`Run ${header.runId} is still going, in process ${owner.pid}. Stop it first.`);
  return run;
}

function firstSnapshot(tree: Tree, { guard }: EngineOptions): Snapshot {
  try {
    return tree.snapshot({ ignoredGlobs: guard?.ignoredGlobs, maxBytes: guard?.maxBytes });
  } catch (cause) {
    throw new Refusal(`The run did not start, because the tree could not be saved: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function storableInputs(session: Session): { inputs: Values; withheld: string[] } {
  const clean = session.scrubber.value(session.inputs);
  const withheld = Object.keys(clean).filter(
    (key) => JSON.stringify(clean[key]) !== JSON.stringify(session.inputs[key]),
  );
  return { inputs: clean, withheld };
}

function writableState(path: string): string {
  try {
    const stateDir = realpathSync.native(makePrivateFolder(resolve(path)));
    makePrivateFolder(join(stateDir, 'runs'));
    accessSync(join(stateDir, 'runs'), constants.W_OK);
    return stateDir;
  } catch (cause) {
    if (!hasCode(cause, 'EACCES', 'EROFS', 'EPERM', 'ENOTDIR', 'EEXIST')) throw cause;
    throw new Refusal(
      `The run did not start, because ${path} cannot be written. Set KNACK_STATE_DIR to a folder that can.`,
      { cause },
    );
  }
}
