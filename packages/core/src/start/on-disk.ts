import { accessSync, constants, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { hasCode, makePrivateFolder, messageOf, Refusal, treePath } from '#disk';
import { JOURNAL_VERSION } from '../journal/events';
import { createRunFolder } from '../journal/history';
import type { RunResult } from '../journal/result';
import { retainAfter } from '../journal/retention';
import { RunState } from '../journal/state';
import { enclosingRun, markUnfinished, refuseIfInterrupted, takeTurn } from '../journal/turn';
import { withSignal } from '../process/with-signal';
import { openStorage } from '../recovery/disk-storage';
import { callerOf, leftUnfinished, rollbackStored } from '../recovery/take-over';
import { drive } from '../run/drive';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { outlineOf } from '../run/outline';
import { RunTree } from '../run/run-tree';
import { Session } from '../run/session';
import { type Snapshot, Tree } from '../snapshot/tree';
import type { Values } from '../task';
import { moveIntoWorktree } from '../run/move-in';
import { realFolder } from './real-folder';

/** Starts a new run: its turn in the tree, its first snapshot, its journal. If any fails, nothing has run. */
export function startOnDisk(
  workflow: EngineWorkflow,
  options: EngineOptions & { stateDir: string },
): Promise<RunResult> {
  return withSignal(options, async (signal) => {
    const { guard, group } = options;
    const cwd = realFolder(options.cwd ?? '.');
    const root = options.root ? realFolder(options.root) : cwd;
    const stateDir = writableState(options.stateDir);
    const holdsTree = guard !== undefined || group;
    const parent = holdsTree ? enclosingRun(stateDir, root, callerOf(options)) : undefined;
    const leavesTreeAlone = guard?.worktree !== undefined || guard?.onlyReads;
    const needsTurn = holdsTree && !(parent && leavesTreeAlone);
    const lock = needsTurn ? await takeTurn({ stateDir, root, parent }, signal, options.onWait) : undefined;
    let session: Session | undefined;
    try {
      if (holdsTree && !parent) refuseIfInterrupted(stateDir, root);
      const tree = guard && new Tree(stateDir, root);
      const base = tree && firstSnapshot(tree, options);
      if (tree && base) workflow.admit?.(tree, base);

      const runId = createRunFolder(stateDir, parent);
      if (holdsTree) markUnfinished(stateDir, root, runId, true);
      const onLogLost = (error: unknown) => session?.logLost(error);
      const storage = openStorage({ stateDir, root, runId, tree, rollBackNested: rollbackStored, onLogLost });
      session = new Session({ runId, root, cwd, storage }, new RunState(), options);
      recordStart(session, workflow, stateDir);
      if (tree && base && !guard?.worktree) {
        session.runTree = new RunTree(session, tree, base);
        session.runTree.open(base);
      }
      for (const warning of options.warnings ?? []) session.log('warn', warning);
      session.commit();
      lock?.name(runId);
      return await runToEnd(session, workflow, base, signal).catch(leftUnfinished(runId));
    } finally {
      session?.close();
      lock?.release();
    }
  });
}

async function runToEnd(
  session: Session,
  workflow: EngineWorkflow,
  base: Snapshot | undefined,
  signal: AbortSignal,
) {
  const request = session.options.guard?.worktree;
  const isolate = request && (() => moveIntoWorktree(session, request, base, signal));
  const result = await drive(session, workflow, signal, isolate);
  retainAfter(session);
  return result;
}

function recordStart(session: Session, workflow: EngineWorkflow, stateDir: string): void {
  const { runId, root, cwd, options } = session;
  const { guard, group, origin } = options;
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
