// The commits that the code is compared with. A caller was written for the library as it was when the caller was committed.
import { defaultBaseOf, findBase } from '#checks';
import { askGit } from '#disk';
import type { RepairStep } from '../state/step';

const MOST_LATER = 5;

export interface Base {
  commit: string;
  /** Of a commit on the branch: the base before it. Only what was written between the two is compared from here. */
  earlier?: string;
  /** All the commits after it are bases too. */
  hasLater: boolean;
}

/** Where the branch began, and then its latest commits, the oldest first. */
export function listBases({ workspace, job }: RepairStep): Base[] {
  const fork = job.base ?? findBase(workspace, defaultBaseOf(workspace)) ?? 'HEAD';
  const listed = askGit(workspace, [
    'rev-list',
    '--first-parent',
    '--reverse',
    `-${MOST_LATER + 1}`,
    `${fork}..HEAD`,
  ]);
  const commits = listed ? listed.split('\n') : [];
  const later = commits
    .slice(-MOST_LATER)
    .map((commit) => ({ commit, start: findBase(workspace, fork, commit) }));
  // The commits before a merge of the main branch differ by all that it brought, so only the last of them is compared.
  const lastUnmerged = later.findLastIndex(({ start }) => start !== fork);
  const chosen = later.slice(Math.max(0, lastUnmerged));
  return [
    { commit: fork, hasLater: commits.length > 0 && commits.length <= MOST_LATER },
    ...chosen.map(({ commit, start }, index) => ({
      commit,
      earlier: start === fork && chosen[index - 1]?.start === fork ? chosen[index - 1]?.commit : start,
      hasLater: index < chosen.length - 1,
    })),
  ];
}
