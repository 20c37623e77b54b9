// Who moved HEAD or the stash: each entry of HEAD's reflog is either matched to a command of the run, or the user's.
import { askGit } from '#disk';
import { measureReflog, sameHead } from '../snapshot/repository';
import { ROLLBACK_REASON } from '../snapshot/reset-git';
import type { RepositoryMove } from '../snapshot/run-changes';
import type { GitCall } from './git-trace';

/** By the first word of a reflog entry, the commands that write such an entry once. */
const WRITTEN_ONCE_BY: Record<string, string[]> = {
  commit: ['commit'],
  checkout: ['checkout', 'switch'],
  reset: ['reset'],
  merge: ['merge'],
};
/** These write any number of entries, of several kinds. */
const SEQUENCERS =
  /^(rebase|pull|cherry-pick|revert|am|bisect|filter-branch|update-ref|symbolic-ref|init|clone)$/;
const MOST_ENTRIES = 200;
/** A reflog has whole seconds, from a clock that can lag a few ticks behind the trace's. */
const REFLOG_LAG_MS = 1050;

export interface HistoryChange {
  /** The user's commands, such as "commit" or "stash". */
  commands: string[];
  /** The commits that HEAD was on, and the stashes that came or went, if any of it was the user's doing. */
  commits: string[];
  stashes: string[];
  movedHead: boolean;
}

interface ReflogEntry {
  commit: string;
  at: number;
  subject: string;
}

export function readUserHistory(
  move: Required<RepositoryMove>,
  path: string,
  calls: readonly GitCall[],
  since: number,
): HistoryChange {
  const { before, after } = move;
  const entries = readReflog(path, before.reflogLength, after.reflogLength);
  const commands = findUnexplained(entries, calls, since).map(verbOf);
  // With no reflog there is only the fact that it moved.
  if (entries.length === 0 && !sameHead(before, after) && !calls.some(mayMoveHead)) commands.push('checkout');
  const movedHead = commands.length > 0 && !sameHead(before, after);

  const stashes = [
    ...difference(before.stashes, after.stashes),
    ...difference(after.stashes, before.stashes),
  ];
  const hasStashed = stashes.length > 0 && (commands.includes('reset') || !calls.some(changesStash));
  const commits = commands.length > 0 ? [...entries.map(({ commit }) => commit), after.commit] : [];
  // A stash resets HEAD to where it is.
  const named = hasStashed ? [...commands.filter((verb) => verb !== 'reset'), 'stash'] : commands;
  return {
    commands: [...new Set(named)],
    commits: [...new Set(commits)].filter((commit) => commit !== undefined),
    stashes: hasStashed ? stashes : [],
    movedHead,
  };
}

function findUnexplained(
  entries: readonly ReflogEntry[],
  calls: readonly GitCall[],
  since: number,
): ReflogEntry[] {
  const unused = new Set(calls);
  return entries.filter((entry) => {
    if (entry.subject === ROLLBACK_REASON) return false;
    // A time outside the run's is one that a command was told to write.
    const isTimeTrue = entry.at > since - REFLOG_LAG_MS && entry.at <= Date.now();
    const running = [...unused].filter(
      ({ startedAt, endedAt }) =>
        !isTimeTrue || (entry.at > startedAt - REFLOG_LAG_MS && entry.at <= endedAt),
    );
    const writer = running.find((call) => wroteOnce(call, verbOf(entry)));
    if (writer) return !unused.delete(writer);
    return !running.some(
      ({ name }) => SEQUENCERS.test(name) || (name === 'branch' && /^branch/i.test(entry.subject)),
    );
  });
}

function wroteOnce({ name, args, failed }: GitCall, verb: string): boolean {
  const isOfFiles = name !== 'commit' && args.slice(0, -1).includes('--');
  return (
    !failed && !isOfFiles && Object.hasOwn(WRITTEN_ONCE_BY, verb) && !!WRITTEN_ONCE_BY[verb]?.includes(name)
  );
}

function mayMoveHead({ name }: GitCall): boolean {
  return SEQUENCERS.test(name) || Object.values(WRITTEN_ONCE_BY).flat().includes(name);
}

function changesStash({ name, args }: GitCall): boolean {
  const isAsking = args.includes('list') || args.includes('show');
  return (name === 'stash' && !isAsking) || name === 'init';
}

function verbOf({ subject }: ReflogEntry): string {
  return /^[a-z-]+/.exec(subject)?.[0] ?? 'update-ref';
}

/** The entries since the reflog had a length, with any that have come even after `then`. */
function readReflog(path: string, first: number | undefined, then: number | undefined): ReflogEntry[] {
  if (first === undefined || then === undefined || then <= first) return [];
  const count = Math.min(measureReflog(path) - first, MOST_ENTRIES);
  const listing = askGit(path, [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    `-${count}`,
    '--date=unix',
    '--format=%H %gd %gs',
    'HEAD',
    '--',
  ]);
  return Array.from(
    listing?.matchAll(/^(\w+) \S*@\{(\d+)\} ?(.*)$/gm) ?? [],
    ([, commit = '', seconds, subject = '']) => ({
      commit,
      at: Number(seconds) * 1000,
      subject,
    }),
  );
}

function difference(these: readonly string[] | undefined, those: readonly string[] | undefined): string[] {
  return these && those ? these.filter((one) => !those.includes(one)) : [];
}
