import { findPrivateKeys } from './private-keys';
import { type Finder, merge, readAt, redact, type Span } from './span';

export interface ScrubStream {
  /** Takes a chunk and returns what is now safe to show: every complete line. */
  write(chunk: string): string;
  /** Returns the rest. */
  end(): string;
}

/** The most text scanned at once, and so the most held back. */
const WINDOW = 65_536;
/** On a line longer than the window: how far a secret may reach past a cut, and its name lie before it. */
const AHEAD = 16_384;
const BEHIND = 512;
const REST_OF_SECRET = /[^\s"']*/y;

/** Where a text is cut depends on its content alone, never on the chunks, so any chunking gives one result. */
export function createStream(find: Finder): ScrubStream {
  let pending = '';
  /** How much of `pending` is already emitted, and kept only as context. */
  let emitted = 0;
  let inKey = false;
  let inLongSecret = false;

  function scrubLines(lines: string): string {
    const spans: Span[] = [];
    inKey = findPrivateKeys(lines, spans, inKey);
    find(lines, spans);
    const from = emitted;
    emitted = 0;
    if (spans.length === 0) return from === 0 ? lines : lines.slice(from);
    const result = redact(lines, spans, from);
    return from === 0 ? settle(result, find) : result;
  }

  function scrubPartOfLine(window: string): string {
    const spans: Span[] = [];
    find(window, spans);
    findPrivateKeys(window, spans, inKey);
    inKey = false;
    let cut = WINDOW - AHEAD;
    if (/[\ud800-\udbff]/.test(window.charAt(cut - 1))) cut++;
    cut = merge(spans).find(({ start, end }) => start < cut && end > cut)?.end ?? cut;
    const result = redact(window, spans, emitted, cut);
    inLongSecret = cut === WINDOW;
    emitted = inLongSecret ? 0 : BEHIND;
    pending = pending.slice(cut - emitted);
    return result;
  }

  function drain(): string {
    let result = '';
    for (;;) {
      if (inLongSecret) {
        pending = pending.slice(readAt(REST_OF_SECRET, pending, 0).length);
        inLongSecret = pending === '';
      }
      const window = pending.slice(0, WINDOW);
      const end = emitted > 0 ? window.search(/[\r\n]/) + 1 : endOfLastLine(window);
      if (end > 0) {
        result += scrubLines(window.slice(0, end));
        pending = pending.slice(end);
      } else if (window.length === WINDOW) result += scrubPartOfLine(window);
      else return result;
    }
  }

  return {
    write(chunk) {
      pending += chunk;
      return inLongSecret || pending.length >= WINDOW || /[\r\n]/.test(chunk) ? drain() : '';
    },
    end() {
      const result = scrubLines(pending);
      pending = '';
      inKey = inLongSecret = false;
      return result;
    },
  };
}

/** A replacement can expose a secret that was glued to the first. Finding it now keeps scrubbing idempotent. */
function settle(text: string, find: Finder): string {
  for (let round = 0; round < 8; round++) {
    const spans: Span[] = [];
    find(text, spans);
    const next = redact(text, spans);
    if (next === text) break;
    text = next;
  }
  return text;
}

function endOfLastLine(text: string): number {
  const end = text.includes('\n') ? text.lastIndexOf('\n') + 1 : 0;
  return text.includes('\r', end) ? text.lastIndexOf('\r') + 1 : end;
}
