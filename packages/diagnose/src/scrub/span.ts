/** What stands in for a secret. */
export const REDACTED = '[REDACTED]';

/** Where a secret lies in a text: `start` inclusive, `end` exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Adds the secrets of `text` to `spans`. A finder never looks across a line break, so chunking cannot matter. */
export type Finder = (text: string, spans: Span[]) => void;

/** Replaces each span, with overlapping and touching ones as one. Only `from` to `to` is returned. */
export function redact(text: string, spans: Span[], from = 0, to = text.length): string {
  let result = '';
  let position = from;
  for (const { start, end } of merge(spans)) {
    if (end <= from || start >= to) continue;
    result += text.slice(position, Math.max(start, from)) + REDACTED;
    position = end;
  }
  return result + text.slice(position, to);
}

export function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

/** The match of a sticky pattern at `index`, or the empty string. */
export function readAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? '';
}

/** Up to `limit` characters before `index`, on the same line. */
export function lineBefore(text: string, index: number, limit: number): string {
  const before = text.slice(Math.max(0, index - limit), index);
  return before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1);
}
