// Ratcliff and Obershelp's measure, as Python's difflib has it. A character diff would also count scattered
// letters, and so give the first half of a split function to whichever block is short.
const LONG_TEXT = 200;

/** From 0, for texts that share nothing, to 1, for equal texts. */
export function measureLikeness(key, text) {
  if (key === text) return 1;
  const pair = { key, text, textIndexes: indexCharacters(text) };
  const shared = countShared(pair, { keyStart: 0, keyEnd: key.length, textStart: 0, textEnd: text.length });
  return (2 * shared) / (key.length + text.length);
}

/** In a long text, a character that makes up more than a hundredth of it cannot start a match. */
function indexCharacters(text) {
  const indexes = new Map();
  for (let index = 0; index < text.length; index++) {
    if (!indexes.has(text[index])) indexes.set(text[index], []);
    indexes.get(text[index]).push(index);
  }
  if (text.length < LONG_TEXT) return indexes;
  const mostUses = Math.floor(text.length / 100) + 1;
  return new Map([...indexes].filter(([, uses]) => uses.length <= mostUses));
}

function countShared(pair, range) {
  const { keyAt, textAt, length } = widenMatch(pair, range, findLongestMatch(pair, range));
  if (length === 0) return 0;
  const sharedBefore = countShared(pair, { ...range, keyEnd: keyAt, textEnd: textAt });
  const sharedAfter = countShared(pair, { ...range, keyStart: keyAt + length, textStart: textAt + length });
  return sharedBefore + length + sharedAfter;
}

function findLongestMatch({ key, textIndexes }, { keyStart, keyEnd, textStart, textEnd }) {
  let longest = { keyAt: keyStart, textAt: textStart, length: 0 };
  let previousLengths = new Map();
  for (let keyIndex = keyStart; keyIndex < keyEnd; keyIndex++) {
    const lengths = new Map();
    for (const textIndex of textIndexes.get(key[keyIndex]) ?? []) {
      if (textIndex < textStart || textIndex >= textEnd) continue;
      const length = (previousLengths.get(textIndex - 1) ?? 0) + 1;
      lengths.set(textIndex, length);
      if (length > longest.length)
        longest = { keyAt: keyIndex - length + 1, textAt: textIndex - length + 1, length };
    }
    previousLengths = lengths;
  }
  return longest;
}

/** Takes in the common characters on either side, which the index leaves out. */
function widenMatch({ key, text }, { keyStart, keyEnd, textStart, textEnd }, { keyAt, textAt, length }) {
  while (keyAt > keyStart && textAt > textStart && key[keyAt - 1] === text[textAt - 1]) {
    keyAt--;
    textAt--;
    length++;
  }
  while (
    keyAt + length < keyEnd &&
    textAt + length < textEnd &&
    key[keyAt + length] === text[textAt + length]
  )
    length++;
  return { keyAt, textAt, length };
}
