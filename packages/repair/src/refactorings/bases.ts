// The commits that the code is compared with. A caller was written for the library as it was when the caller was committed.
import { defaultBaseOf, findBase, readAllAtBase } from '#checks';
import { askGit, listPaths } from '#disk';
import { hasNewOrder } from '#refactor';
import { codeFamilyOf } from '#syntax';
import type { RepairStep } from '../state/step';

/** Each base costs a comparison. So an older commit is a base only if a change follows it that no check would show. */
const LATEST = 5;
const MOST_COMMITS = 250;
const MOST_FILES = 5000;

export interface Base {
  commit: string;
  /** Of a commit on the branch: the commit of the main branch that it stands on. */
  start?: string;
  /** Of a commit on the branch: the base before it. Only what was written between the two is compared from here. */
  earlier?: string;
  /** The branch's bases before it. A call that one of them has was written for that one, whatever came in between. */
  older?: string[];
  /** The calls that were added after it have a later base, if they need one. */
  hasLater: boolean;
}

/** A state of the branch, and the next. */
interface Advance {
  from: string;
  to?: string;
  isLatest: boolean;
}

/** Where the branch began, then the branch as it was before a rebase, and then its commits, the oldest first. */
export async function listBases({ workspace, job }: RepairStep): Promise<Base[]> {
  const fork = job.base ?? findBase(workspace, defaultBaseOf(workspace)) ?? 'HEAD';
  const range = ['--first-parent', '--reverse', `-${MOST_COMMITS}`, `${fork}..HEAD`];
  const commits = listLines(workspace, ['rev-list', ...range]);
  if (commits.length === 0) return [{ commit: fork, hasLater: false }];

  const newest = commits.slice(-LATEST);
  const starts = new Map(newest.map((commit) => [commit, findBase(workspace, fork, commit)]));
  // The commits before a merge of the main branch differ by all that it brought, so only the last of them counts as latest.
  const lastUnmerged = newest.findLastIndex((commit) => starts.get(commit) !== fork);
  const latest = newest.slice(Math.max(0, lastUnmerged));
  const advances = [
    ...listRebases(workspace, fork),
    ...commits.map((from, index) => ({ from, to: commits[index + 1], isLatest: latest.includes(from) })),
  ];
  const chosen = (await chooseCommits(advances, workspace)).map((commit) => ({
    commit,
    start: starts.get(commit) ?? findBase(workspace, fork, commit),
  }));
  return [
    { commit: fork, hasLater: commits.length < MOST_COMMITS },
    ...chosen.map(({ commit, start }, index) => ({
      commit,
      start,
      earlier: chosen[index - 1]?.start === start ? chosen[index - 1]?.commit : start,
      older: chosen.slice(0, index).map((base) => base.commit),
      hasLater: index < chosen.length - 1,
    })),
  ];
}

/** Only the branch's reflog knows what its commits were written for. */
function listRebases(workspace: string, fork: string): Advance[] {
  const branch = askGit(workspace, ['symbolic-ref', '--quiet', 'HEAD']);
  const reflog = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', `-${MOST_COMMITS}`];
  const entries = branch ? listLines(workspace, [...reflog, branch, '--']) : [];
  const listDates = (tip: string) =>
    listLines(workspace, ['log', '--no-show-signature', '--format=%at', `${fork}..${tip}`]);
  const rebases = entries.flatMap((entry, index) => {
    const [to, from] = [entry, entries[index + 1]].map((line) => line?.split(' ')[0]);
    return from && /^\w+ (rebase|pull)\b[^:]*finish/.test(entry)
      ? { from, to, isLatest: index < LATEST }
      : [];
  });
  // A rebase keeps the author's dates. The name of the branch may have served other work before.
  const dates = new Set(rebases.length > 0 ? listDates('HEAD') : []);
  return rebases
    .filter(
      ({ from }) =>
        findBase(workspace, fork, from) !== fork && listDates(from).some((date) => dates.has(date)),
    )
    .reverse();
}

async function chooseCommits(advances: Advance[], workspace: string): Promise<string[]> {
  const chosen: string[] = [];
  let room = MOST_FILES;
  for (const { from, to = from, isLatest } of advances.toReversed()) {
    const paths = isLatest ? [] : listModifiedCode(workspace, from, to);
    if (paths.length > room) continue;
    room -= paths.length;
    const [olds, news] = [readAllAtBase(workspace, from, paths), readAllAtBase(workspace, to, paths)];
    const files = paths.map((path) => ({ path, before: olds.get(path), after: news.get(path) }));
    if (isLatest || (await hasNewOrder(files))) chosen.unshift(from);
  }
  return chosen;
}

function listModifiedCode(workspace: string, from: string, to: string): string[] {
  const diff = ['diff', '-z', '--name-only', '--no-renames', '--relative', '--diff-filter=M'];
  const paths = listPaths(workspace, [...diff, from, to, '--']);
  return paths.filter((path) => codeFamilyOf(path) === 'javascript');
}

function listLines(workspace: string, args: string[]): string[] {
  return askGit(workspace, args)?.split('\n').filter(Boolean) ?? [];
}
