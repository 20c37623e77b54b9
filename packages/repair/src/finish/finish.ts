// What a careful person does to an edit before the checks see it: it has its imports in order, and is formatted.
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isLockfile, isOfLayout } from '#checks';
import type { Change } from '#core';
import { canWriteBack, isFile, messageOf } from '#disk';
import { isSnapshot } from '#guard';
import { dropUnusedImports, followImportHabits, parseCode } from '#syntax';
import { isGenerated } from '../generated/marks';
import type { Proposal, Repair } from '../state/proposal';
import type { RepairStep } from '../state/step';
import { toWorkspacePath } from '../state/workspace';
import { type EditedText, formatEdits } from './format';

/** `landed` are the proposal's changes, which are in the tree. Gives why the formatter has failed, if it has. */
export async function finishEdit(
  { editor, addressed, isByPerson, isOfSnapshots }: Proposal,
  landed: readonly Change[],
  repair: Repair,
): Promise<string | undefined> {
  const { step, settings } = repair;
  const { tree, context } = step;
  const isOfFormatter = editor === 'fixer' && addressed.length > 0 && addressed.every(isOfLayout);
  if (isByPerson || isOfSnapshots || isOfFormatter) return undefined;

  const files = landed.flatMap((change) => readEdit(change, step) ?? []);
  for (const file of files) {
    file.after = tidyImports(file, step);
    await nextTurn();
  }
  const { texts, fault } = await formatEdits(settings.fixers === false ? [] : files, repair).catch(
    (error: unknown) => {
      context.signal.throwIfAborted();
      return { texts: new Map<string, string>(), fault: messageOf(error) };
    },
  );
  const finished = files
    .map(({ path, after, change }) => ({
      path: change.path,
      before: change.after,
      text: texts.get(path) ?? after,
    }))
    .filter(({ before, text }) => text !== tree.text(before));
  if (finished.length > 0) tree.land(tree.rewrite(finished));
  return fault;
}

/** Gives nothing for a file that a tool writes, or that is no text. */
function readEdit(change: Change, step: RepairStep): (EditedText & { change: Change }) | undefined {
  const { tree } = step;
  const path = toWorkspacePath(change.path, step);
  if (path === undefined || change.after?.type !== 'file' || isLockfile(path) || isSnapshot(path))
    return undefined;
  const start = tree.entryAtStart(change.path);
  const [original = '', before = '', after = ''] = [start, change.before, change.after].map((entry) =>
    tree.text(entry),
  );
  // A very large file is given as its hash.
  const isText =
    [before, after].every((text) => canWriteBack(text) && !text.includes('\0')) &&
    after !== change.after.hash &&
    before !== change.before?.hash;
  const isEdited = after !== before && after !== original;
  return isText && isEdited && !isGenerated(change.path, step, after)
    ? { path, original, before, after, change }
    : undefined;
}

function tidyImports({ path, before, after }: EditedText, { workspace }: RepairStep): string {
  const old = /import|require/.test(before) ? parseCode(path, before) : undefined;
  const edited = old && parseCode(path, after);
  if (!old || !edited) return after;
  const exists = (relative: string) => isFile(join(workspace, path, '..', relative));
  return followImportHabits(old, dropUnusedImports(old, edited), exists).text;
}
