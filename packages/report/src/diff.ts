import { isCi } from '#checks';
import { type Edits, recallSecrets, renderDiff, scrubberFor, type StoredRun, treeOf } from '#core';
import { plainText } from '#diagnose';
import { type Style, withoutCiCommands } from '#terminal';

type Where = Pick<StoredRun, 'stateDir' | 'root'>;

/** Edits as a unified diff, scrubbed, for a program to read. */
export async function unifiedDiffOf(where: Where, editSets: readonly Edits[]): Promise<string> {
  const tree = treeOf(where);
  for (const edits of editSets) recallSecrets(tree, edits);
  const diffs = await Promise.all(editSets.map((edits) => renderDiff(tree, edits)));
  return scrubberFor(process.env, {}).text(diffs.join(''));
}

/** A diff to print. A pipe may end in a terminal or a CI log too, so nothing in it can act there. */
export function showDiff(diff: string, style: Style): string {
  // A carriage return would let a line hide its own start from the person who approves it.
  // eslint-disable-next-line no-control-regex
  const visible = diff.replace(/\r(?!\n)|[\x07\x08\x1b\x80-\x9f]/g, toCaretNotation);
  if (!style.terminal) return isCi() ? withoutCiCommands(visible) : visible;
  // Within a hunk, a line that starts with "--- " has been removed.
  let isInHunk = false;
  return plainText(visible).replace(/^(?:diff |@@ |[+-]).*/gm, (line) => {
    if (/^(diff|@@) /.test(line)) isInHunk = line.startsWith('@');
    return line.startsWith('@') ? line : style.paint(colourOf(line, isInHunk), line);
  });
}

function colourOf(line: string, isInHunk: boolean): 'bold' | 'green' | 'red' {
  if (!isInHunk) return 'bold';
  return line.startsWith('+') ? 'green' : 'red';
}

/** As `cat -v` shows it. */
function toCaretNotation(control: string): string {
  const code = control.charCodeAt(0);
  return `${code >= 0x80 ? 'M-' : ''}^${String.fromCharCode((code % 0x80) + 0x40)}`;
}
