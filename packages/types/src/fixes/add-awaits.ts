// TypeScript says where an `await` is missing, and the edit is ours. TypeScript's own edit reprints the expression,
// is offered in functions that are not async, and is not offered at the top level.
import type { Diagnostic, Node, TextChange } from 'typescript';
import { canAwaitAt } from './can-await';
import { applyChanges, type FileUnderFix, listFileErrors, readWholeText } from './file-under-fix';
import { findMissingAwaits, type MissingAwait, moveToInitializers } from './missing-awaits';
import { writeAwait } from './write-await';

/** The errors about `await` at the top level, by the module's format and target, are all below this code. */
const FIRST_TYPE_ERROR = 2000;
/** An expression with an error has the type `any`, which hides the next missing `await` until it is mended. */
const MOST_WAVES = 5;

/** Adds each `await` that is allowed where it stands, and that mends its error. */
export function addMissingAwaits(file: FileUnderFix): void {
  for (let wave = 0; wave < MOST_WAVES; wave++) if (!addWave(file)) return;
}

/** Says whether it added any. */
function addWave(file: FileUnderFix): boolean {
  const { path, project, files } = file;
  const { ts } = project;
  const original = readWholeText(file);
  const givenUp = new Set<number | undefined>();
  for (;;) {
    const missing = findMissingAwaits(file).filter(({ error }) => !givenUp.has(error.start));
    const planned = moveToInitializers(missing, file).filter(({ operands }) =>
      operands.every((operand) => canAwaitAt(operand, ts)),
    );
    if (planned.length === 0) return false;

    const checker = project.update().program.getTypeChecker();
    const operands = new Set(planned.flatMap((site) => site.operands));
    const insertions = [...operands].flatMap((operand) => writeAwait(operand, ts, checker));
    // TypeScript reuses the nodes of a file that changes, so their places are taken first.
    const sites = planned.map((site) => ({ start: site.error.start, isLeft: matchLeft(site, insertions) }));
    applyChanges(insertions, file);
    const errorsAfter = listFileErrors(file);
    const failed = sites.filter(({ isLeft }) => errorsAfter.some(isLeft));
    if (failed.length === 0) return true;
    for (const { start } of failed) givenUp.add(start);
    files.layOver({ path, text: original });
  }
}

/** Whether an error after the edit is the old one still, or objects to the `await` itself. */
function matchLeft(
  { error, operands }: MissingAwait,
  insertions: TextChange[],
): (later: Diagnostic) => boolean {
  const measure = (changes: TextChange[]) =>
    changes.reduce((total, { newText }) => total + newText.length, 0);
  const follow = (start: number, end: number) => ({
    start: start + measure(insertions.filter(({ span }) => span.start < start)),
    end: end + measure(insertions.filter(({ span }) => span.start <= end)),
  });
  // The `await` of a `for await` stands before its operand.
  const followAwait = ({ parent, end }: Node) => follow(parent.getStart(), end);
  const errorSpan = follow(error.start, error.start + error.length);
  const awaitSpans = operands.map(followAwait);
  return ({ code, start = 0 }) => {
    if (code === error.code) return errorSpan.start <= start && start < errorSpan.end;
    return code < FIRST_TYPE_ERROR && awaitSpans.some((span) => span.start <= start && start < span.end);
  };
}
