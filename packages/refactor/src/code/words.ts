// Code and names as bags of words.

export function listWords(code: string): string[] {
  return code.replace(/\/\*[^]*?\*\/|(?<=^|\s)\/\/.*/g, '').match(/[\w$]+/g) ?? [];
}

export function matchWord(word: string, flags = ''): RegExp {
  return new RegExp(`(?<![\\w$])${word.replace(/[^\w]/g, '\\$&')}(?![\\w$])`, flags);
}

/** `timeoutInMs` and `TIMEOUT_IN_MS` both give timeout, in and ms. */
export function splitName(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** From 0, with no word in common, to 1. */
export function measureLikeness(left: readonly string[], right: readonly string[]): number {
  if (left.length + right.length === 0) return 1;
  const counts = new Map<string, number>();
  for (const word of left) counts.set(word, (counts.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of right) {
    const count = counts.get(word) ?? 0;
    counts.set(word, count - 1);
    if (count > 0) shared++;
  }
  return (2 * shared) / (left.length + right.length);
}
