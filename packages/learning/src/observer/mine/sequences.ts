import { fenced } from '../../instincts/markdown';
import { isIdle } from '../../record/idle';
import { idFor, LEAST_SIGHTINGS } from '../store/habits';
import { isRule, shareOf } from './chance';
import { addTo, type Fact, isLooking, type Pattern, stretchesOf } from './facts';

const LONGEST = 8;

/** As an instinct's `steps` field has it. */
interface Step {
  run: string;
  cwd?: string;
}

interface Place {
  line: { key: string; fact: Fact }[];
  at: number;
}

/** Commands that succeed one after another, more often than chance would have them. */
export function sequences(facts: readonly Fact[]): Pattern[] {
  const commands = facts.filter((fact) => fact.kind === 'command' && !fact.failed && !isLooking(fact));
  const places = new Map<string, Place[]>();
  let total = 0;
  for (const stretch of stretchesOf(commands)) {
    const line = stretch.flatMap((fact) => keysOf(fact).map((key) => ({ key, fact })));
    for (const [at, { key }] of line.entries()) addTo(places, key, { line, at });
    total += line.length;
  }
  const common = [...places].filter(([key, all]) => key && all.length >= LEAST_SIGHTINGS);
  const found: { keys: string[]; ends: Fact[] }[] = [];

  function grow(keys: string[], starts: Place[], tries: number, share: number, rivals: number): void {
    const next = new Map<string, Place[]>();
    for (const start of starts) addTo(next, start.line[start.at + keys.length]?.key ?? '', start);
    for (const [key, hits] of next) {
      if (!key || keys.includes(key) || hits.length < Math.max(LEAST_SIGHTINGS, tries / 2)) continue;
      const own = shareOf(places.get(key)?.length ?? 0, total);
      const [longer, all] = [[...keys, key], rivals * (common.length - keys.length)];
      // A common step must not ride on the strength of those before it.
      if (hits.length / starts.length < (1 + own) / 2) continue;
      if (isRule(hits.length, tries, share * own, all))
        found.push({
          keys: longer,
          ends: hits.flatMap(({ line, at }) => line[at + keys.length]?.fact ?? []),
        });
      if (longer.length < LONGEST) grow(longer, hits, tries, share * own, all);
    }
  }
  for (const [key, starts] of common) grow([key], starts, starts.length, 1, common.length);

  // A part of a sequence, or the same round begun at another step, is no second finding.
  const kept: typeof found = [];
  for (const one of found.sort((a, b) => b.keys.length - a.keys.length || b.ends.length - a.ends.length)) {
    const repeats = (other: typeof one) =>
      one.keys.filter((key) => other.keys.includes(key)).length > one.keys.length / 2 &&
      one.ends.length < other.ends.length * 2;
    if (!kept.some(repeats)) kept.push(one);
  }
  return kept.map(({ keys, ends }) =>
    patternOf(
      keys.map((key) => JSON.parse(key) as Step),
      ends,
    ),
  );
}

/** A script, or a line with a secret, is an empty key: it stands between others, and joins nothing. */
function keysOf({ parts, folder }: Fact): string[] {
  const steps = parts.filter((run) => !isIdle(run));
  const keyOf = (run: string) => JSON.stringify({ run, cwd: folder || undefined } satisfies Step);
  return parts.length === 0 ? [''] : steps.map((run) => (run.includes('[REDACTED]') ? '' : keyOf(run)));
}

function patternOf(steps: Step[], occurrences: Fact[]): Pattern {
  const runs = steps.map(({ run }) => run);
  const lines = steps.map(({ run, cwd }) => (cwd ? `${run}  # in ${cwd}` : run));
  return {
    // Whichever step a round is seen to begin with, it is the same habit.
    id: idFor(`steps ${runs.toSorted().join(' ')}`, lines.toSorted()),
    kind: 'sequence',
    domain: 'workflow',
    title: runs.join(', then '),
    trigger: `when running \`${runs[0]}\``,
    action: `These commands are usually run in this order:\n\n${fenced('text', lines.join('\n'))}`,
    fields: { steps: JSON.stringify(steps) },
    occurrences,
  };
}
