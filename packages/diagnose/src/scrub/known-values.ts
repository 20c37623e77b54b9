// The values that every scrubber of this process knows, also a scrubber that was made before they were noted.
import type { Finder } from './span';

/** No known value may be shorter. */
export const PREFIX_LENGTH = 4;

interface KnownValue {
  text: string;
  /** False leaves it alone inside a longer word or number. */
  matchesInWords: boolean;
  /** It is known to be a secret, and is not merely kept where secrets are. */
  isCredential: boolean;
  /** Asked only when the text is met, as the answer may be costly. */
  isPublic?(): boolean;
}

interface Registry {
  byPrefix: Map<string, KnownValue[]>;
  prefixes?: RegExp;
}

/** A letter or digit that does not end a colour code or an escape such as `\n` or `%20`. */
// eslint-disable-next-line no-control-regex
const ENDS_IN_WORD = /[a-z\d](?<!\x1b\[[\d;]*m|\\[nrt]|%[\da-f]{2})$/i;
const LONGEST_COLOUR_CODE = 24;
const SHORTEST_CUT = 8;

// A hook loads several bundles, each with a copy of this module.
const shared = globalThis as { knackKnownValues?: Registry };
const registry: Registry = (shared.knackKnownValues ??= { byPrefix: new Map() });

export function addKnownValue(value: KnownValue): void {
  const prefix = value.text.slice(0, PREFIX_LENGTH);
  const siblings = registry.byPrefix.get(prefix) ?? [];
  const isKnown = siblings.some(
    ({ text, isCredential }) => text === value.text && (isCredential || !value.isCredential),
  );
  if (isKnown) return;
  registry.byPrefix.set(prefix, [...siblings, value]);
  registry.prefixes = undefined;
}

/** The known values in a text that are sure to be secrets. */
export function findCredentials(text: string): string[] {
  const found = findValues(text).filter(({ value }) => value.isCredential);
  return [...new Set(found.map(({ value }) => value.text))];
}

export const findKnownValues: Finder = (text, spans) => {
  for (const { start, end } of findValues(text)) spans.push({ start, end });
};

/** One pass over the text, since a large workspace has thousands of values. */
function findValues(text: string): { value: KnownValue; start: number; end: number }[] {
  if (registry.byPrefix.size === 0) return [];
  const prefixes = (registry.prefixes ??= compilePrefixes());
  const found = [];
  prefixes.lastIndex = 0;
  for (let match = prefixes.exec(text); match; match = prefixes.exec(text)) {
    const start = match.index;
    for (const value of registry.byPrefix.get(match[0]) ?? []) {
      const end = standsAt(value, text, start) ? start + value.text.length : findCut(value, text, start);
      if (end !== undefined && !value.isPublic?.()) found.push({ value, start, end });
    }
    prefixes.lastIndex = start + 1;
  }
  return found;
}

function compilePrefixes(): RegExp {
  const escaped = [...registry.byPrefix.keys()].map((prefix) =>
    prefix.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  return new RegExp(escaped.join('|'), 'g');
}

function standsAt(value: KnownValue, text: string, start: number): boolean {
  if (!text.startsWith(value.text, start)) return false;
  if (value.matchesInWords) return true;
  const before = text.slice(Math.max(0, start - LONGEST_COLOUR_CODE), start);
  const after = text.charAt(start + value.text.length);
  return !ENDS_IN_WORD.test(before) && !/[a-z\d]/i.test(after);
}

/** Where the start of a value ends, if a tool has cut the value short with an ellipsis, as Vitest does. */
function findCut(value: KnownValue, text: string, start: number): number | undefined {
  let length = PREFIX_LENGTH;
  while (length < value.text.length && value.text[length] === text[start + length]) length++;
  const isCut = /^(…|\.\.|['"]?\.\.\. \d+ more)/.test(text.slice(start + length, start + length + 20));
  return isCut && length >= SHORTEST_CUT ? start + length : undefined;
}
