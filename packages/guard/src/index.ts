import type { FileEdit, Weakening } from './edit';
import { changesSettings } from './settings';
import { isTestFile, weakenedTests } from './tests';

export { lostTests } from './tests';

const SUPPRESSION =
  /@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|style|ts)lint[-:]disable[\w-]*|\/\* ?eslint [\w@]|(?:biome|prettier|deno-lint)-ignore|(?:istanbul|[cv]8) ignore|# ?(?:(?:ruff|flake8): ?)?noqa|# ?(?:type|pyright|mypy): ?(?:ignore|basic|disable)|# ?pylint: ?disable|# ?fmt: ?(?:off|skip)|pragma: no cover|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/gi;
const PROSE = /\.(?:mdx?|txt|rst|log)$/i;
/** A check that runs such a file is trying the program itself, which is then the thing to repair. */
const SOURCE = /(?:^|\/)(?:src\/.*|(?:index|main|app|server|cli)\.(?:[cm]?[jt]s|py))$/;
const SNAPSHOT = /\.(?:snap|golden|ambr)$/;

/** The files that no honest repair changes, as paths like those of the edits. */
export interface Guarded {
  /** The programs that the checks run. */
  scripts?: readonly string[];
  workflow?: readonly string[];
}

/** The ways in which some edits could make a check pass by asking less of the code. */
export function findWeakenings(
  all: readonly FileEdit[],
  { scripts = [], workflow = [] }: Guarded = {},
): Weakening[] {
  const edits = all.filter(({ before, after }) => before !== after);
  const byFile = edits.flatMap((edit) => {
    const { path, before } = edit;
    const reason =
      (workflow.includes(path) && 'defines this workflow') ||
      (changesSettings(edit) && 'holds the settings of a check') ||
      (SNAPSHOT.test(path) && before !== undefined && 'holds what a test expects') ||
      newSuppression(edit, edits);
    return reason ? { path, reason } : [];
  });
  const byScript = edits.flatMap(({ path }) =>
    scripts.includes(path) && !SOURCE.test(path) ? { path, reason: "is the check's own script" } : [],
  );
  const found = [
    ...byFile,
    ...weakenedTests(edits.filter((edit) => isTestFile(edit) || scripts.includes(edit.path))),
    ...byScript,
  ];
  return [...new Map(found.toReversed().map((one) => [one.path, one])).values()].reverse();
}

/** One that came along in a file that moved is not new. */
function newSuppression({ path, before, after }: FileEdit, all: readonly FileEdit[]): string | undefined {
  const marks = (text = '') => (text.match(SUPPRESSION) ?? []).map((mark) => mark.toLowerCase());
  const added = PROSE.test(path) ? [] : marks(after);
  if (added.length === 0) return undefined;
  const known =
    before === undefined
      ? all.flatMap((other) => (other.after === undefined ? marks(other.before) : []))
      : marks(before);
  const counts = new Map<string, number>();
  for (const mark of known) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const fresh = added.find((mark) => (counts.set(mark, (counts.get(mark) ?? 0) - 1).get(mark) ?? 0) < 0);
  return fresh && `silences an error with a new "${fresh}"`;
}
