import { gitFolderOf } from '#disk';
import { nameSome } from '#terminal';
import { changesDuring, listFiles } from '../journal/edits';
import { RunState } from '../journal/state';
import { editsAmong } from '../snapshot/edits';
import type { Change } from '../snapshot/folders';
import { bringBackMoved } from '../snapshot/moved';
import { holdsEdits } from '../snapshot/own-moves';
import { restoreWithGit } from '../snapshot/restore-git';
import type { RunChanges } from '../snapshot/run-changes';
import { findStale } from '../snapshot/stale';
import { Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import { Context } from './context';
import { RunTree } from './run-tree';
import { Session } from './session';

/** Takes back what a run has changed and not yet taken back. Gives what remains beyond the tree's report. */
export async function restoreTree(session: Session, runTree: RunTree, force: boolean): Promise<string[]> {
  const { state, runId } = session;
  const { tree, base } = runTree;
  let current = state.open ? runTree.close() : runTree.snapshotOfWrites();
  session.commit();
  if (runTree.isolated) {
    writeChanges(tree, tree.folders.diff(current.tree, base.tree), { durable: false });
    return [];
  }

  const isAccepted = state.phase === 'accepted';
  const all = changesDuring(tree, state, state.intervals.slice(state.settled));
  // What the patch will not bring back stays. It is ignored, as a tool's cache is.
  const inside = isAccepted ? withoutIgnored(tree, all) : all.inside;
  const made = [
    ...inside.flatMap(({ path, after }) => (after ? path : [])),
    ...findNewlyIgnored(state, runTree),
  ];
  const back = bringBackMoved(tree.root, base, made, current.ignored);
  if (back.length > 0) current = runTree.snapshot();

  const moves = all.moves.filter((move) => !isAccepted || holdsEdits(tree.root, move, inside));
  const request = { runId, current, force, startedAt: state.startedAt, ended: !!state.workEndedAt };
  const report = await restoreWithGit(tree, moves, request, () =>
    runTree.takeBack({ ...all, inside }, current, { force }),
  );

  const during = {
    from: state.startedAt,
    to: state.workEndedAt ?? Date.now(),
    except: runTree.rescuedIgnored,
  };
  const mayBeStale = report.restored.length > 0 || !isAccepted;
  const { stale = [], vanished = [] } = mayBeStale ? findStale(tree.root, base, current, during) : {};
  report.restored.push(...back);
  const context = new Context(session, 'restore', new AbortController().signal);
  const restored = { tree, changes: inside, startedAt: state.startedAt };
  const { fresh, remains = [] } = (await session.options.afterRestore?.(restored, context)) ?? {};
  const isStale = (path: string) => !back.includes(path) && !fresh?.test(path);
  session.record({
    type: 'tree-restored',
    report: {
      ...report,
      isExact: (state.knowsItsEdits && !force) || undefined,
      stale: stale.filter(isStale),
      vanished: vanished.filter(isStale),
    },
  });
  session.commit();
  return isAccepted ? remains : [...remains, ...describeKept(runTree, all)];
}

function withoutIgnored(tree: Tree, { inside, outside }: RunChanges): Change[] {
  const edits = new Set(editsAmong(tree, inside, [...inside, ...outside]));
  return inside.filter((change) => edits.has(change) || gitFolderOf(change.path) !== undefined);
}

function findNewlyIgnored({ intervals }: RunState, runTree: RunTree): string[] {
  const { tree, base } = runTree;
  const writes = runTree.writes();
  const known = new Set(base.ignored);
  const { ignored } = tree.load(intervals.at(-1)?.to ?? base.id);
  return ignored.filter((path) => !known.has(path) && writes.contains(path));
}

function describeKept(runTree: RunTree, { kept }: RunChanges): string[] {
  const writes = runTree.writes();
  const paths = listFiles(kept)
    .map(({ path }) => path)
    .filter((path) => writes.contains(path) && !gitFolderOf(path));
  if (paths.length === 0) return [];
  return [`your git commands touched ${nameSome(paths)}, so any edit of the run in there was left alone`];
}
