import { basename } from 'node:path';
import { REDACTED } from '#diagnose';
import { isDotenvName, isText } from '#disk';
import type { Entry } from '../snapshot/folders';
import { Tree } from '../snapshot/tree';
import type { Edits } from './format';
import { readSide } from './sides';

export const LARGEST_SHOWN = 4 * 2 ** 20;
const PATIENCE_MS = 5000;

/** Shows changes as git would. It is for reading: binary content and empty folders are left out. */
export async function renderDiff(tree: Tree, edits: Edits): Promise<string> {
  const { structuredPatch } = await import('diff');
  const textOf = (path: string, entry: Entry | undefined): string | undefined => {
    if (!entry) return '';
    const bytes = readSide(tree, edits, path, entry, LARGEST_SHOWN);
    return bytes && isText(bytes) ? bytes.toString() : undefined;
  };

  return edits.changes
    .flatMap((change) => {
      const [before, after] = [change.before, change.after].map((entry) =>
        entry?.type === 'folder' ? undefined : entry,
      );
      if (!before && !after) return [];
      const [a, b] = ['a', 'b'].map((side) => quote(`${side}/${change.path}`));
      const lines = [`diff --git ${a} ${b}`, ...modeLines(before, after)];
      if (before?.hash === after?.hash) return lines;
      const [from, to] = [before ? a : '/dev/null', after ? b : '/dev/null'];
      const [old, current] = [textOf(change.path, before), textOf(change.path, after)];
      if (old === undefined || current === undefined)
        return [...lines, `Binary files ${from} and ${to} differ`];
      const hunks = structuredPatch('', '', old, current, '', '', {
        context: 3,
        timeout: PATIENCE_MS,
      })?.hunks;
      if (!hunks) return [...lines, `Files ${from} and ${to} differ too much to show`];
      if (hunks.length > 0) lines.push(`--- ${from}`, `+++ ${to}`);
      const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
      return lines.concat(
        hunks.flatMap((hunk) => [
          `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
          ...(isDotenvName(basename(change.path)) ? hunk.lines.map(hideValue) : hunk.lines),
        ]),
      );
    })
    .map((line) => `${line}\n`)
    .join('');
}

/** A value that has left its `.env` file is known to no scrubber. A line with no name may be a part of a long value. */
function hideValue(line: string): string {
  return line.replace(/^([ +-][\s#]*(?:(?:export\s+)?[\w.-]+\s*=(?!=*\s*$))?).*\S/, `$1${REDACTED}`);
}

function modeLines(before: Entry | undefined, after: Entry | undefined): string[] {
  const [old, current] = [before, after].map(
    (entry) => entry && (entry.type === 'link' ? '120000' : (0o100000 | entry.mode).toString(8)),
  );
  if (!old) return [`new file mode ${current}`];
  if (!current) return [`deleted file mode ${old}`];
  return old === current ? [] : [`old mode ${old}`, `new mode ${current}`];
}

function quote(path: string): string {
  const quoted = JSON.stringify(path);
  return quoted.length === path.length + 2 ? path : quoted;
}
