import { shortenToLine } from '../../instincts/compose';
import { clash, likeness, type Terms, termsOf, topicOf } from '../../instincts/similarity';
import { type Habit, idFor, LEAST_SIGHTINGS } from '../store/habits';
import type { Fact, Pattern } from './facts';

/** Words that point at the moment, and name no rule. */
const PASSING = termsOf(
  'other file right correct think mean meant like good bad fix change go back undo way thing yet',
);

/** What the user has told an agent again and again, in much the same words. */
export function corrections(facts: readonly Fact[], known: readonly Habit[]): Pattern[] {
  const groups: { id: string; said: string; terms: Terms; occurrences: Fact[] }[] = known.map(
    ({ id, title }) => ({
      id,
      said: title,
      terms: termsOf(title),
      occurrences: [],
    }),
  );
  for (const fact of facts) {
    const said = shortenToLine(fact.parts[0] ?? '', 300);
    const terms = termsOf(said);
    if ([...topicOf(terms)].every((term) => PASSING.has(term))) continue;
    const group = groups.find((one) => likeness(one.terms, terms) >= 0.6 && !clash(one.terms, terms));
    if (group) group.occurrences.push(fact);
    else groups.push({ id: idFor(said, [...terms].sort()), said, terms, occurrences: [fact] });
  }
  return groups
    .filter(({ occurrences }, index) => occurrences.length >= (index < known.length ? 1 : LEAST_SIGHTINGS))
    .map(({ id, said, terms, occurrences }) => {
      const topic = topicOf(terms);
      const words = said.match(/[\p{L}\p{N}]+/gu)?.filter((word) => topic.has([...termsOf(word)][0] ?? ''));
      const opposes = (other: Terms) => likeness(topicOf(other), topic) >= 0.6 && clash(other, terms);
      return {
        id,
        opposite: groups.slice(0, known.length).find((other) => opposes(other.terms))?.id,
        kind: 'correction',
        domain: 'code-style',
        title: said,
        trigger: `when the work concerns: ${[...new Set(words)].slice(0, 8).join(', ')}`,
        action: `The user has said more than once: "${said}"`,
        occurrences,
      };
    });
}
