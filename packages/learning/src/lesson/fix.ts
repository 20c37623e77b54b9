import { join } from 'node:path';
import { programsIn } from '#diagnose';
import { groupBy, readIfThere, treePath } from '#disk';
import { changesBetween, isSameFile, isSwitch, loadChangedFiles } from '../pair/changed-files';
import type { Fix } from '../record/ledger';
import type { OpenFailure, TextChange } from '../record/observation';
import type { LearningPaths } from '../record/paths';
import { type Lesson, lessonOf, MOVES_HISTORY, type Why } from './lesson';

/** An edit that only undoes another is no lesson by itself, but it can be more evidence for one. */
interface LessonFound {
  failure: OpenFailure;
  lesson?: Lesson;
  why?: Why;
}

/** What a fix teaches: one finding for each distinct error among its failures. */
export function findingsOf(paths: LearningPaths, fix: Fix): LessonFound[] {
  const errors = groupBy(fix.failures, ({ problem }) => problem.fingerprint);
  return [...errors.values()].flatMap((same) => {
    // What was tried before its last sighting did not mend it, unless nothing was changed after.
    const findings = same
      .toReversed()
      .slice(0, 5)
      .map((failure) => findingOf(paths, fix, failure));
    return findings.find(({ why }) => why !== 'flaky' && why !== 'replayed') ?? findings[0] ?? [];
  });
}

function findingOf(
  paths: LearningPaths,
  { root, pass, events, corrected, snapshot }: Fix,
  failure: OpenFailure,
): LessonFound {
  const { problem } = failure;
  const found = (result: Lesson | Why): LessonFound =>
    typeof result === 'string' ? { failure, why: result } : { failure, lesson: result };
  if (failure.replayed) return found('replayed');
  if (corrected)
    return found(
      problem.fingerprint ? { problem, solution: { corrected: pass.command ?? '' } } : 'no cause shown',
    );

  const own = events.findIndex(({ id }) => id === failure.id);
  const later = events.filter(({ at }, index) => at >= failure.at && index > own);
  const commands = later.flatMap(({ command }) => command ?? []);
  const [from, to, green] = [failure.snapshot, snapshot, failure.green].map((id) =>
    loadChangedFiles(paths, id),
  );
  if (from && to && isSwitch(root, from, to)) return found('branch switch');
  const moved = commands.find((command) => MOVES_HISTORY.test(command));
  if (moved)
    return found(
      /checkout|switch|pull|merge|rebase/.test(moved) && !/ -- | \.$/.test(moved)
        ? 'branch switch'
        : 'undone',
    );
  if (
    failure.kind === 'task' &&
    pass.text &&
    pass.text !== events[own]?.text &&
    problem.fingerprint &&
    !later.some(({ edits }) => edits)
  )
    return found({ problem, solution: { instead: pass.text.slice(0, 1000) } });

  const seen = from && to ? changesBetween(root, from, to) : [];
  const changes = seen.length > 0 ? seen : joined(later.flatMap(({ edits = [] }) => edits));
  const textOf = (path: string) => from?.files[path]?.text ?? readIfThere(join(root, path));
  const scripts = programsIn(problem.command, join(root, problem.folder)).flatMap(
    (file) => treePath(root, file) ?? [],
  );
  const result = found(lessonOf(problem, { changes, commands, textOf, scripts }));
  const solution = result.lesson?.solution;
  if (!solution || !('hunks' in solution)) return result;

  const earlier = events.filter(({ at }) => at < failure.at).flatMap(({ edits = [] }) => edits);
  const reverts = solution.hunks.every(({ path, removed, added }) => {
    const bases =
      from && to && seen.length > 0 ? [{ commit: from.commit, files: {} }, ...(green ? [green] : [])] : [];
    const takesBack = ({ path: edited, before = '', after = '' }: TextChange) =>
      edited === path && isReverse({ before, after }, removed.join('\n'), added.join('\n'));
    return bases.some((base) => to && isSameFile(root, base, to, path)) || earlier.some(takesBack);
  });
  return reverts ? { ...result, why: 'undone' } : result;
}

/** Whether replacing `old` with `fresh` takes an edit back. Either may be the larger part of the file. */
function isReverse(
  { before, after }: { before: string; after: string },
  old: string,
  fresh: string,
): boolean {
  const same = (a: string, b: string) => a.replace(/\s/g, '') === b.replace(/\s/g, '');
  if (!old.trim()) return before.includes(fresh) && !after.includes(fresh);
  return (
    same(
      after.replace(old, () => fresh),
      before,
    ) ||
    (!!after.trim() &&
      same(
        old.replace(after, () => before),
        fresh,
      ))
  );
}

/** Recorded edits as changes, where one that takes back or reworks the last of its file is joined to it. */
function joined(edits: readonly TextChange[]): TextChange[] {
  const changes: TextChange[] = [];
  for (const edit of edits) {
    const last = changes.findLast(
      ({ path, after }) => path === edit.path && edit.before && after?.includes(edit.before),
    );
    if (last) last.after = last.after?.replace(edit.before ?? '', () => edit.after ?? '');
    else changes.push({ ...edit });
  }
  return changes.filter(({ before, after }) => before !== after || before === undefined);
}
