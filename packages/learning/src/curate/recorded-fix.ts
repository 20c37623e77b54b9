import { InputError } from '#config';
import type { WorkspacePaths } from '#disk';
import { changesBetween, loadChangedFiles } from '../pair/changed-files';
import { learningPathsOf } from '../record/paths';
import { readLedger } from '../record/ledger';

/** A file that is `null` is deleted. */
type Files = Record<string, string | null>;

interface RecordedFix {
  command: string;
  /** Where it ran, from the top of the tree. */
  folder: string;
  /** The tree on which it failed: a commit, and the files that differed from it. */
  commit: string;
  files: Files;
  solution: Files;
}

/** All that it takes to meet a failure again, by the id of that event or of the pass that ended it. */
export function recordedFix(place: WorkspacePaths, id: string): RecordedFix {
  const paths = learningPathsOf(place);
  const fix = readLedger(paths, 0)
    .entries.filter((entry) => entry.type === 'fix')
    .findLast(({ pass, failures }) => [pass, ...failures].some((event) => event.id === id));
  const failure = fix?.failures.find((one) => one.id === id) ?? fix?.failures[0];
  if (!fix || !failure)
    throw new InputError(`There is no fix "${id}". See their ids with: knack fixes --json`);
  const [from, to] = [failure.snapshot, fix.snapshot].map((snapshot) => loadChangedFiles(paths, snapshot));
  if (!from?.commit || !to)
    throw new InputError(`The trees around the fix "${id}" were not recorded, or are no longer kept.`);

  const readable = ([path, entry]: [string, { text?: string } | null]) =>
    entry && entry.text === undefined ? [] : [[path, entry?.text ?? null] as const];
  const solution = changesBetween(paths.root, from, to).flatMap(({ path, before, after }) =>
    (before ?? after) === undefined ? [] : [[path, after ?? null] as const],
  );
  const { command, folder } = failure.problem;
  return {
    command,
    folder,
    commit: from.commit,
    files: Object.fromEntries(Object.entries(from.files).flatMap(readable)),
    solution: Object.fromEntries(solution),
  };
}
