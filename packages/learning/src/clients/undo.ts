import { diffArrays } from 'diff';

/** Ranges of the new text to keep, and text to put back. Installing removes only layout, so this holds no secret. */
export type Undo = (string | [number, number])[];

export function undoOf(before: string | undefined, after: string): Undo | undefined {
  if (before === undefined) return undefined;
  const tokens = (json: string) => json.match(/"(?:\\.|[^"\\])*"|\s+|[^]/g) ?? [];
  let at = 0;
  return diffArrays(tokens(after), tokens(before)).flatMap(({ added, removed, value }): Undo => {
    const part = value.join('');
    if (added) return [part];
    at += part.length;
    return removed ? [] : [[at - part.length, at]];
  });
}

export function undone(json: string, undo: Undo): string {
  return undo.map((part) => (typeof part === 'string' ? part : json.slice(...part))).join('');
}
