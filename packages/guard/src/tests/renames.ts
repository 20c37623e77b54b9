// A snapshot prints names, with the keys of each object in order. So a rename changes it, and may move some of its lines.
import type { Scene } from '../finding';

export function differsByRenames(before: string, after: string, renames: Scene['renames'] = []): boolean {
  if (before === after) return true;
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
