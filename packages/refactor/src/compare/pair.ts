// Which declaration that has come is which that has gone. A pair is only a guess until it is proved.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import { type Declaration, listCode, readReExportedModule } from '../api/declarations';
import { listWords, measureLikeness, splitName } from '../code/words';
import type { Votes } from './votes';

/** Past this many pairs to weigh, only those within one file are. */
const MOST_WEIGHED = 40_000;
/** By this much a candidate must beat the next. */
const MARGIN = 0.05;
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

export interface Pairing {
  pairs: Pair[];
  gone: { declaration: Declaration; candidates: Declaration[] }[];
  come: Declaration[];
}

interface Candidate extends Omit<Pair, 'rivals'> {
  score: number;
}

export interface PairingContext {
  votes: Votes;
  isWanted(gone: Declaration): boolean;
  /** A package may ship each declaration once for each format. Namesakes are then one declaration. */
  hasCopies: boolean;
}

export function pairDeclarations(
  olds: readonly Declaration[],
  news: readonly Declaration[],
  context: PairingContext,
): Pairing {
  const pairs: Pair[] = [];
  const gone = new Set(olds);
  const come = new Set(news);
  const oldNames = new Map<Declaration, string>();
  const isFree = ({ before, after }: Pick<Pair, 'before' | 'after'>) =>
    come.has(after) || (context.hasCopies && oldNames.get(after) === before.name);
  const take = (pair: Pair) => {
    gone.delete(pair.before);
    come.delete(pair.after);
    oldNames.set(pair.after, pair.before.name);
    pairs.push(pair);
  };

  const listKeys: ((declaration: Declaration) => string[])[] = [
    ({ source, name, owner }) => [owner ? name : `${source.path} ${name}`],
    ({ source, exportedAs }) => exportedAs.map((name) => `${source.path} ${name}`),
    ({ name, kind }) => (name === 'default' || kind === 're-export' ? [] : [`${name} ${kind}`]),
  ];
  for (const getKeys of listKeys) {
    const keyed = news.flatMap((after) => getKeys(after).map((key) => ({ key, after })));
    const byKey = groupBy(keyed, ({ key }) => key);
    for (const before of gone) {
      const namesakes = getKeys(before)
        .flatMap((key) => byKey.get(key) ?? [])
        .map(({ after }) => after)
        .filter((after) => isFree({ before, after }) && isReExport(after) === isReExport(before));
      const [after, ...others] = sortNamesakes(before, namesakes);
      const rivals = others.map((rival) => ({ before, after: rival }));
      if (after) take({ before, after, rivals, isAnchored: true, isInPlace: true });
    }
  }

  const kept = new Set(context.hasCopies ? olds.map(({ name }) => name) : []);
  const fresh = [...come].filter(({ name }) => !kept.has(name));
  const candidates = listCandidates([...gone].filter(context.isWanted), fresh, context.votes);
  const byBefore = groupBy(candidates, ({ before }) => before);
  const byAfter = groupBy(candidates, ({ after }) => after);
  const isOpen = (candidate: Candidate) => gone.has(candidate.before) && isFree(candidate);
  for (const candidate of candidates.toSorted((left, right) => right.score - left.score)) {
    const sharing = [...(byBefore.get(candidate.before) ?? []), ...(byAfter.get(candidate.after) ?? [])];
    const isCopy = ({ before, after }: Candidate) =>
      context.hasCopies && before.name === candidate.before.name && after.name === candidate.after.name;
    const rivals = sharing.filter((rival) => rival !== candidate && !isCopy(rival));
    const isContested = rivals.some((rival) => isOpen(rival) && rival.score > candidate.score - MARGIN);
    if (isOpen(candidate) && !isContested) take({ ...candidate, rivals });
  }

  const listLeft = (declaration: Declaration) => byBefore.get(declaration)?.filter(isOpen) ?? [];
  return {
    pairs,
    gone: [...gone].map((declaration) => ({
      declaration,
      candidates: listLeft(declaration).map(({ after }) => after),
    })),
    come: [...come],
  };
}

function isReExport({ kind }: Declaration): boolean {
  return kind === 're-export';
}

/** The likeliest first. */
function sortNamesakes(before: Declaration, namesakes: Declaration[]): Declaration[] {
  if (namesakes.length < 2) return namesakes;
  const describe = (declaration: Declaration) => [
    ...readWords(declaration),
    ...declaration.source.path.split(/[/.]/),
  ];
  const weigh = (after: Declaration) => measureLikeness(describe(before), describe(after));
  return [...new Set(namesakes)].sort((left, right) => weigh(right) - weigh(left));
}

function listCandidates(gone: Declaration[], come: Declaration[], votes: Votes): Candidate[] {
  const isMany = gone.length * come.length > MOST_WEIGHED;
  const words = new Map(
    [...gone, ...(gone.length > 0 ? come : [])].map((found) => [found, readWords(found)]),
  );
  const shapes = new Map(
    [...words].map(([found, ofCode]) => [found, ofCode.map((word) => ofCode.indexOf(word)).join()]),
  );
  const getGroup = ({ kind, source }: Declaration) => `${kind} ${isMany ? source.path : ''}`;
  const groups = groupBy(come, getGroup);
  return gone.flatMap((before) =>
    (groups.get(getGroup(before)) ?? []).flatMap((after) => {
      if (isReExport(before) && readOrigin(before) !== readOrigin(after)) return [];
      const oldWords = words.get(before) ?? [];
      const isNear = before.owner !== undefined || before.source.path === after.source.path;
      const hasSameShape = isNear && oldWords.length > 5 && shapes.get(before) === shapes.get(after);
      const code = Math.max(measureLikeness(oldWords, words.get(after) ?? []), hasSameShape ? 0.6 : 0);
      const name = measureLikeness(splitName(before.name), splitName(after.name));
      const isInPlace = isNear && standsInPlace(before, after);
      // Its own declaration is one line that has the new name for the old.
      const updates = Math.min(votes.count(before.name, after.name), 4);
      const isTelling = oldWords.length >= TELLING_LENGTH;
      const isAlike = isNear
        ? code >= 0.6 || (name >= 0.5 && (code >= 0.35 || isInPlace))
        : code >= (isTelling || name >= 0.5 ? 0.8 : 1);
      if (!isAlike && updates < 2) return [];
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
