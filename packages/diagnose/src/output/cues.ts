/**
 * Tells in one pass over a line which lists of cues may occur in it, as one bit for each list (modulo 32).
 * It looks only at the last four characters of a cue, or the last two of a shorter one, and hashes them,
 * so it can say yes wrongly, but never no.
 */
export function cueScanner(lists: string[][]): (text: string) => number {
  const short = new Int32Array(1 << 16);
  const long = new Int32Array(1 << 15);
  const slot = (window: number) => Math.imul(window, 0x9e3779b1) >>> 17;

  for (const [bit, cues] of lists.entries()) {
    for (const cue of cues.flatMap(withEachDigit)) {
      const window = cue
        .split('')
        .reduce((bytes, character) => (bytes << 8) | (character.charCodeAt(0) & 255), 0);
      const [table, index] = cue.length < 4 ? [short, window & 0xffff] : [long, slot(window)];
      table[index] = (table[index] ?? 0) | (1 << bit);
    }
  }

  return (text) => {
    let window = 0;
    let found = 0;
    for (let index = 0; index < text.length; index++) {
      window = (window << 8) | (text.charCodeAt(index) & 255);
      found |= (short[window & 0xffff] ?? 0) | (long[slot(window)] ?? 0);
    }
    return found;
  };
}

function withEachDigit(cue: string): string[] {
  return cue.includes('#') ? [...'0123456789'].map((digit) => cue.replace('#', digit)) : [cue];
}
