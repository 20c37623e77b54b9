import type { StoredInstinct } from '../instincts/library';
import { likeness, termsOf, topicOf, topicOfInstinct } from '../instincts/similarity';

/** Each is compared with each, so only the most trusted take part. */
const MOST_COMPARED = 1000;
const ALIKE = 0.4;
/** The miner's own phrases, which would make all its findings of one kind look alike. */
const PHRASES = termsOf(
  'running run editing concerns user more usually order commands text change together look other edit',
);

export interface Cluster {
  members: StoredInstinct[];
  /** What their triggers have most in common. */
  words: string[];
}

/** Groups of two or more that speak of the same thing, the largest first. */
export function clustersOf(instincts: readonly StoredInstinct[]): Cluster[] {
  const own = (terms: Iterable<string>) => new Set([...terms].filter((term) => !PHRASES.has(term)));
  const items = instincts.slice(0, MOST_COMPARED).map((one) => ({
    one,
    when: own(topicOf(termsOf(one.trigger))),
    topic: own(topicOfInstinct(one)),
  }));
  const groups: (typeof items)[] = [];
  for (const item of items) {
    const nearness = (group: typeof items) =>
      group.reduce(
        (sum, other) => sum + Math.max(likeness(item.when, other.when), likeness(item.topic, other.topic)),
        0,
      ) / group.length;
    const [best] = groups.map((group) => ({ group, near: nearness(group) })).sort((a, b) => b.near - a.near);
    if (best && best.near >= ALIKE) best.group.push(item);
    else groups.push([item]);
  }
  return groups
    .filter((group) => group.length >= 2)
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const words = new Map<string, { word: string; count: number }>();
      for (const word of group.flatMap(
        ({ one }) => one.trigger.toLowerCase().match(/[a-z][a-z\d]+/g) ?? [],
      )) {
        const [stem] = own(termsOf(word));
        if (stem && !words.has(stem))
          words.set(stem, { word, count: group.filter(({ topic }) => topic.has(stem)).length });
      }
      const ranked = [...words.values()].sort((a, b) => b.count - a.count);
      const common = ranked.filter(({ count }) => count === ranked[0]?.count).slice(0, 3);
      return { members: group.map(({ one }) => one), words: common.map(({ word }) => word) };
    });
}
