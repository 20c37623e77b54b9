// Which declaration that has come is which that has gone. A pair is only a guess until it is proved.
import { groupBy } from '#disk';
import type { Declaration } from '../api/declarations';
import {
  type Candidate,
  isReExport,
  listCandidates,
  type Pair,
  type PairingContext,
  sortNamesakes,
} from './candidates';

/** By this much a candidate must beat the next. */
const MARGIN = 0.05;

export interface Pairing {
  pairs: Pair[];
  gone: { declaration: Declaration; candidates: Declaration[] }[];
  come: Declaration[];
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

  const byPlace = ({ source, name, owner }: Declaration) => [owner ? name : `${source.path} ${name}`];
  const byExport = ({ source, exportedAs }: Declaration) =>
    exportedAs.map((name) => `${source.path} ${name}`);
  const byName = ({ name, kind }: Declaration) =>
    name === 'default' || kind === 're-export' ? [] : [`${name} ${kind}`];
  // What a package calls a thing within a file is its bundler's choice.
  const listKeys = context.hasCopies ? [byExport, byPlace, byName] : [byPlace, byExport, byName];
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
  const candidates = listCandidates([...gone].filter(context.isWanted), fresh, context);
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
