// Whether a changed snapshot only follows the code.
import type { Diff } from '../edit/change';
import { subtract } from '../edit/lines';
import type { Scene } from '../finding';

/** The lines and columns of a stack, and the gutter of quoted code. */
const POSITION = /(?<=\.\w+):\d+(?::\d+)?|^\s*>?\s*\d+ \|/gm;

/** In a repair, only what is proved counts. Outside one, so does output that has only moved or grown, or has the new source's words. */
export function followsCode(before: string, after: string, diff: Diff): boolean {
  if (before === after || differsByRenames(before, after, diff.scene.renames)) return true;
  if (diff.isRepair) return false;
  const [oldText, text] = [before.replace(POSITION, ''), after.replace(POSITION, '')];
  const hasOnlyGrown = diff.changesSource && subtract(oldText.split('\n'), text.split('\n')).length === 0;
  return oldText === text || hasOnlyGrown || diff.explains(oldText, text);
}

/** A snapshot prints names, with the keys of each object in order. So a rename may also move some of its lines. */
function differsByRenames(before: string, after: string, renames: Scene['renames'] = []): boolean {
  const oldNames = new Map(renames.map(([oldName, name]) => [name, oldName]));
  const renameBack = (text: string) => text.replace(/[\w$]+/g, (word) => oldNames.get(word) ?? word);
  const isRenamed = renameBack(after) !== after;
  return isRenamed && sortKeys(renameBack(before)) === sortKeys(renameBack(after));
}

function sortKeys(text: string): string {
  const lines = text.split('\n');
  let next = 0;
  const readBlock = (isSorted: boolean, isOutermost = false): string => {
    const items: string[] = [];
    while (next < lines.length && (isOutermost || !/^\s*[}\])]/.test(String(lines[next])))) {
      const line = String(lines[next++]);
      const opens = /[{[(]$/.test(line);
      items.push(opens ? [line, readBlock(line.endsWith('{')), lines[next++]].join('\n') : line);
    }
    return (isSorted ? items.sort() : items).join('\n');
  };
  return readBlock(false, true);
}
