import { isExcerpt, isFrame } from '../output/places';
import type { Reader } from '../output/reader';

const ANOTHER = /^(?:\S*(?:Error|Exception|error)\b|\d+\) |[✓✔✕✖✗×●]|\[?\d[\d:.T-]{7})/;

/** Where a stack follows soon, all before it is the rest of the message. Takes both. */
export function takeThroughStack(reader: Reader): { words: string[]; stack: string[] } | undefined {
  const stackAt = reader.peek((text) => !ANOTHER.test(text), 12).findIndex(isFrame);
  if (stackAt < 0) return undefined;
  const between = reader.take(() => true, stackAt);
  const excerptAt = between.findIndex(isExcerpt);
  // A caret alone underlines a line of source that has no number to give it away.
  const end =
    excerptAt < 0 ? 8 : /^[\^~]/.test(between[excerptAt] ?? '') ? Math.max(0, excerptAt - 1) : excerptAt;
  return { words: between.slice(0, end), stack: reader.take(isFrame, 200) };
}
