// The commits that the code is compared with. A caller was written for the library as it was when the caller was committed.
import { defaultBaseOf, findBase } from '#checks';
import { askGit } from '#disk';
import type { RepairStep } from '../state/step';

const MOST_LATER = 5;

export interface Base {
  commit: string;
  /** Of a commit on the branch: the base before it. Only what was written between the two is compared from here. */
  earlier?: string;
}

/** Where the branch began, and then its latest commits, the oldest first. */
export function listBases({ workspace, job }: RepairStep): Base[] {
  const fork = job.base ?? findBase(workspace, defaultBaseOf(workspace)) ?? 'HEAD';
  const later =
    askGit(workspace, ['rev-list', '--first-parent', '--reverse', `-${MOST_LATER}`, `${fork}..HEAD`]) ?? '';
  // A commit from before a merge of the main branch lacks all that the merge brought.
  const hasFork = (commit: string) =>
    askGit(workspace, ['merge-base', '--is-ancestor', fork, commit]) !== undefined;
  const commits = [fork, ...later.split('\n').filter((commit) => commit !== '' && hasFork(commit))];
  return commits.map((commit, index) => ({ commit, earlier: commits[index - 1] }));
}
