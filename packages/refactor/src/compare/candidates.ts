// How likely it is that a declaration that has come is one that has gone.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import { type Declaration, listCode, readReExportedModule } from '../api/declarations';
import { listWords, measureLikeness, splitName } from '../code/words';
import type { Votes } from './votes';

/** Past this many pairs to weigh, only those within one file are. */
const MOST_WEIGHED = 40_000;
/** Code of this many words is not alike by chance. */
const TELLING_LENGTH = 12;

export interface Pair {
  before: Declaration;
  after: Declaration;
  /** The other declarations that came and might be `before`, and those that went and might be `after`. */
  rivals: Pick<Pair, 'before' | 'after'>[];
  /** More than a few equal words connect the two. */
  isAnchored: boolean;
  isInPlace: boolean;
}

export interface Candidate extends Omit<Pair, 'rivals'> {
  score: number;
}

export interface PairingContext {
  votes: Votes;
  isWanted(gone: Declaration): boolean;
  /** A package may ship each declaration once for each format. Namesakes are then one declaration. */
  hasCopies: boolean;
  /** By the path of a file that is gone. */
  successors: ReadonlyMap<string, string>;
}

export function listCandidates(
  gone: Declaration[],
  come: Declaration[],
  { votes, successors }: PairingContext,
): Candidate[] {
  const isMany = gone.length * come.length > MOST_WEIGHED;
  const words = new Map(
    [...gone, ...(gone.length > 0 ? come : [])].map((found) => [found, readWords(found)]),
  );
  const shapes = new Map(
    [...words].map(([found, ofCode]) => [found, ofCode.map((word) => ofCode.indexOf(word)).join()]),
  );
  const texts = new Map(
    [...words.keys()].map((found) => [
      found,
      listCode(found)
        .map(({ text }) => text)
        .join(),
    ]),
  );
  const getGroup = ({ kind, source }: Declaration) => `${kind} ${isMany ? source.path : ''}`;
  const groups = groupBy(come, getGroup);
  return gone.flatMap((before) =>
    (groups.get(getGroup(before)) ?? []).flatMap((after) => {
      if (isReExport(before) && readOrigin(before) !== readOrigin(after)) return [];
      const oldWords = words.get(before) ?? [];
      const isNear =
        before.owner !== undefined ||
        (successors.get(before.source.path) ?? before.source.path) === after.source.path;
      const hasSameShape = isNear && oldWords.length > 5 && shapes.get(before) === shapes.get(after);
      const likeness =
        texts.get(before) === texts.get(after) ? 1 : measureLikeness(oldWords, words.get(after) ?? []);
      const code = Math.max(likeness, hasSameShape ? 0.6 : 0);
      const name = measureLikeness(splitName(before.name), splitName(after.name));
      const isInPlace = isNear && standsInPlace(before, after);
      // Its own declaration is one line that has the new name for the old.
      const { lines, uses } = votes.count(before.name, after.name);
      const updates = Math.min(lines, 4);
      const isTelling = oldWords.length >= TELLING_LENGTH;
      const isAlike = isNear
        ? code >= 0.6 || (name >= 0.5 && (code >= 0.35 || isInPlace))
        : code >= (isTelling || name >= 0.5 ? 0.8 : 1);
      if (!isAlike && uses < 2) return [];
      const score = code + name / 2 + updates / 5 + (Number(isInPlace) + Number(isNear)) / 10;
      return {
        before,
        after,
        score,
        isInPlace,
        isAnchored: isInPlace || isTelling || updates > 1 || isReExport(before),
      };
    }),
  );
}

/** Its code's words, with its own name left out in any spelling. */
function readWords(declaration: Declaration): string[] {
  const code = listCode(declaration).map(({ text }) => text);
  const spelling = splitName(declaration.name).join();
  return listWords(code.join(' ')).map((word) =>
    !isReExport(declaration) && splitName(word).join() === spelling ? '' : word,
  );
}

/** What a re-export hands on. */
function readOrigin(declaration: Declaration): string {
  const from = readReExportedModule(declaration) ?? '';
  const module = from.startsWith('.') ? posix.join(declaration.source.path, '..', from) : from;
  return `${module} ${listCode(declaration)[0]?.text}`;
}

function standsInPlace(before: Declaration, after: Declaration): boolean {
  const [oldIndex, newIndex] = [before.peers.indexOf(before), after.peers.indexOf(after)];
  if (before.peers.length === after.peers.length) return oldIndex === newIndex;
  return before.peers[oldIndex - 1]?.name === after.peers[newIndex - 1]?.name;
}

export function isReExport({ kind }: Declaration): boolean {
  return kind === 're-export';
}

/** The likeliest first. */
export function sortNamesakes(before: Declaration, namesakes: Declaration[]): Declaration[] {
  if (namesakes.length < 2) return namesakes;
  const describe = (declaration: Declaration) => [
    ...readWords(declaration),
    ...declaration.source.path.split(/[/.]/),
  ];
  const weigh = (after: Declaration) => measureLikeness(describe(before), describe(after));
  return [...new Set(namesakes)].sort((left, right) => weigh(right) - weigh(left));
}
