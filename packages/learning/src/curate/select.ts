import { InputError } from '#config';
import type { StoredInstinct } from '../instincts/library';
import { inForce } from '../instincts/scopes';
import { shared, termsOf, topicOf, topicOfInstinct } from '../instincts/similarity';
import type { LearningPaths } from '../record/paths';

export interface Filter {
  scope?: StoredInstinct['scope'];
  status?: StoredInstinct['status'];
  domain?: string;
  source?: string;
  /** What holds in this Nx project. */
  project?: string;
  minConfidence?: number;
  /** Words to look for. The best matches come first. */
  search?: string;
}

export function select(
  paths: LearningPaths,
  all: readonly StoredInstinct[],
  filter: Filter,
): StoredInstinct[] {
  const { scope, status, domain, source, project, minConfidence = 0, search } = filter;
  const chosen = (project === undefined ? all : inForce(paths, all, project)).filter(
    (one) =>
      one.confidence >= minConfidence &&
      [
        [scope, one.scope],
        [status, one.status],
        [domain, one.fields.domain],
        [source, one.fields.source],
      ].every(([wanted, found]) => wanted === undefined || wanted === found),
  );
  return search === undefined ? chosen : ranked(chosen, search);
}

/** A rare word counts for more. An instinct must have a third of the weight of the words that any has. */
function ranked(all: readonly StoredInstinct[], search: string): StoredInstinct[] {
  const words = topicOf(termsOf(search));
  if (words.size === 0) throw new InputError(`"${search}" has no word to search for.`);
  const matches = all
    .map((one) => ({ one, topic: topicOfInstinct(one) }))
    .filter(({ topic }) => shared(words, topic) > 0);
  const weights = [...words].map((word) => {
    const count = matches.filter(({ topic }) => topic.has(word)).length;
    return { word, weight: count && Math.log(1 + all.length / count) };
  });
  const sum = (some: typeof weights) => some.reduce((total, { weight }) => total + weight, 0);
  return matches
    .map(({ one, topic }) => ({ one, score: sum(weights.filter(({ word }) => topic.has(word))) }))
    .filter(({ score }) => score >= sum(weights) / 3)
    .sort((a, b) => b.score - a.score)
    .map(({ one }) => one);
}
