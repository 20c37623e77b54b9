// Varies a family's sources, which are `[{ path, text }]`.
import { createHash } from 'node:crypto';
import { createJiti } from 'jiti';

const { randomFrom } = await createJiti(import.meta.url).import('../../testing/random.ts');

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** The library holds the breaking change. Every other file is a consumer. */
export function isConsumer({ path }) {
  return !path.startsWith('src/lib/');
}

/** Puts a random letter before each consumer's folder, since those names decide which errors are sampled first. */
export function shuffleFolders(sources, seedText) {
  const folders = [...new Set(sources.filter(isConsumer).map(({ path }) => path.split('/')[1]))].sort();
  if (folders.length > LETTERS.length) throw new Error(`--seed shuffles at most ${LETTERS.length} folders.`);
  const letters = shuffleLetters(seedText);
  const mention = new RegExp(`(^src/|'\\.\\./)(${folders.join('|')})\\b`, 'g');
  const rename = (text) =>
    text.replace(mention, (_, start, folder) => `${start}${letters[folders.indexOf(folder)]}-${folder}`);
  return sources.map(({ path, text }) => ({ path: rename(path), text: rename(text) }));
}

export function repeatConsumers(sources, copies) {
  const repeated = [...sources];
  for (let copy = 2; copy <= copies; copy++) {
    for (const { path, text } of sources.filter(isConsumer)) {
      const copyPath = path.replace(/^src\/[^/]+/, (folder) => `${folder}${copy}`);
      repeated.push({ path: copyPath, text: text.replaceAll('@link ', `@link ${copy}`) });
    }
  }
  return repeated;
}

function shuffleLetters(seedText) {
  const random = randomFrom(createHash('sha1').update(seedText).digest().readInt32BE());
  const ranked = Array.from(LETTERS, (letter) => ({ letter, rank: random() }));
  return ranked.sort((first, second) => first.rank - second.rank).map(({ letter }) => letter);
}
