import { type Edits, renderDiff, scrubberFor, type StoredRun, treeOf } from '#core';
import { plainText } from '#diagnose';
import type { Style } from '#terminal';

/** Edits as a unified diff, scrubbed. Only for a terminal is it also coloured and cleared of control codes. */
export async function showDiff(
  where: Pick<StoredRun, 'stateDir' | 'root'>,
  all: readonly Edits[],
  style: Style,
): Promise<string> {
  const tree = treeOf(where);
  const diffs = await Promise.all(all.map((edits) => renderDiff(tree, edits)));
  const text = scrubberFor(process.env, {}).text(diffs.join(''));
  if (!style.terminal) return text;
  // A carriage return would let a line hide its own start from the person who approves it.
  const visible = plainText(text.replace(/\r(?!\n)/g, '^M').replaceAll('\x1b', '^['));
  return visible.replace(/^(?:diff |[+-]).*/gm, (line) =>
    style.paint(/^(diff |\+\+\+ |--- )/.test(line) ? 'bold' : line.startsWith('+') ? 'green' : 'red', line),
  );
}
