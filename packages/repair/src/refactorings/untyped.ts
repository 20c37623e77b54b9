// The places that may use a changed symbol, where no type shows it or no edit is safe.
import { join } from 'node:path';
import { groupBy, readIfFile } from '#disk';
import { isRefactoring, type Plan, type Workspace } from '#refactor';
import { splitLines } from '../rules/hunks';
import type { UntypedUse } from '../state/library';
import type { RepairState } from '../state/state';
import type { RepairStep } from '../state/step';

const MOST_KEPT = 1000;

export function noteUntyped(left: Plan['left'], workspace: Workspace, { library }: RepairState): void {
  const noted = [...groupBy(left, ({ path }) => path)].flatMap(([path, places]) => {
    const lines = splitLines(workspace.read(path));
    return places.map(({ line, change }) => ({
      path,
      line,
      title: change.title,
      name: change.before.name,
      isCall: isRefactoring(change) && change.call !== undefined,
      text: lines[line - 1] ?? '',
    }));
  });
  const distinct = new Map(
    [...library.untyped, ...noted].map((use) => [`${use.path}:${use.line} ${use.title}`, use]),
  );
  library.untyped = [...distinct.values()].slice(0, MOST_KEPT);
}

/** At their lines in the tree as it is. One whose line an agent or a person has rewritten is seen to. */
export function listUntyped(state: RepairState, { workspace }: RepairStep): UntypedUse[] {
  return [...groupBy(state.library.untyped, ({ path }) => path)].flatMap(([path, uses]) => {
    const lines = splitLines(readIfFile(join(workspace, path)) ?? '');
    const located = uses.flatMap((use) => {
      const [line] = lines
        .flatMap((text, index) => (text.trim() === use.text.trim() ? index + 1 : []))
        .sort((left, right) => Math.abs(left - use.line) - Math.abs(right - use.line));
      return line === undefined ? [] : { ...use, line };
    });
    return [...new Map(located.map((use) => [`${use.line} ${use.title}`, use])).values()];
  });
}

/** Our own edit to a line does not see to another use on it, unless it has rearranged the very call. */
export function followEdit(
  uses: UntypedUse[],
  path: string,
  hunks: { removed: string[]; added: string[]; title: string }[],
): void {
  for (const use of uses.filter((untyped) => untyped.path === path)) {
    const hunk = hunks.find(
      ({ removed, title }) => removed.includes(use.text) && !(use.isCall && title === use.title),
    );
    use.text = hunk?.added.find((line) => line.includes(use.name)) ?? use.text;
  }
}
