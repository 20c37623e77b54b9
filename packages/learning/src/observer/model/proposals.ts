import { z } from 'zod';
import { createScrubber } from '#diagnose';
import { shortenToLine } from '../../instincts/compose';
import type { Database } from '../../instincts/database';
import { projectOf } from '../../instincts/scopes';
import { agree, claimOf, shared, termsOf, topicOf } from '../../instincts/similarity';
import type { LearningPaths } from '../../record/paths';
import type { Stored } from '../../record/log';
import { type HabitFound, habitWith, idFor, tallyHabit, LEAST_SIGHTINGS, sight } from '../store/habits';
import { type Candidate, lineOf } from './prompt';

const DOMAINS = ['code-style', 'testing', 'git', 'debugging', 'workflow', 'file-patterns'] as const;
const MOST_PROPOSALS = 20;

const cites = z.array(z.coerce.number()).catch([]);
const words = z.string().trim().min(1);
const proposalSchema = z.union([
  z.object({ type: z.enum(['confirm', 'contradict']), id: z.string(), cites }),
  z.object({
    type: z.literal('add').default('add'),
    trigger: words,
    action: words,
    domain: z.enum(DOMAINS).catch('workflow'),
    cites,
  }),
]);

export type HabitProposal = z.output<typeof proposalSchema>;

/** For an agent that can be held to a JSON schema. */
export const ANSWER_SCHEMA = {
  type: 'object',
  required: ['instincts'],
  properties: {
    instincts: {
      type: 'array',
      maxItems: MOST_PROPOSALS,
      items: {
        type: 'object',
        required: ['type', 'cites'],
        properties: {
          type: { enum: ['add', 'confirm', 'contradict'] },
          id: { type: 'string' },
          trigger: { type: 'string' },
          action: { type: 'string' },
          domain: { enum: DOMAINS },
          cites: { type: 'array', items: { type: 'integer' } },
        },
      },
    },
  },
};

/** Throws if the answer is junk. One proposal that is malformed does not spoil the others. */
export function proposalsIn(answer: unknown): HabitProposal[] {
  const { instincts } = z.object({ instincts: z.array(z.unknown()) }).safeParse(answer).data ?? {};
  if (!instincts) throw new Error('its answer has no list of "instincts"');
  const proposals = instincts.flatMap((one) => proposalSchema.safeParse(one).data ?? []);
  if (instincts.length > 0 && proposals.length === 0)
    throw new Error('its answer has no proposal of the form that was asked for');
  return proposals.slice(0, MOST_PROPOSALS);
}

/** A model only proposes. This checks each citation, merges, and gives how many proposals it refused. */
export function merge(
  paths: LearningPaths,
  db: Database,
  proposals: readonly HabitProposal[],
  { batch, shown, known }: { batch: readonly Stored[]; shown: readonly Candidate[]; known: Candidate[] },
): number {
  const counted = new Set<string>();
  const refused = proposals.filter((proposal) => {
    const finding = proposal.type === 'add' ? findingOf(proposal) : undefined;
    const fresh = finding && candidateOf(finding);
    const subject = fresh
      ? (known.find((one) => one.id === fresh.id || isRewording(one, fresh)) ?? fresh)
      : shown.find(({ id }) => proposal.type !== 'add' && id === proposal.id);
    if (!subject) return true;
    const cited = proposal.cites.flatMap((number) => {
      const seen = batch[number - 1];
      if (!seen || counted.has(`${subject.id} ${number}`) || !bearsOn(seen, subject)) return [];
      counted.add(`${subject.id} ${number}`);
      return seen;
    });
    const last = cited.at(-1);
    if (!last) return true;

    const habit = habitWith(db, subject.id);
    const own = subject === fresh ? finding : habit?.kind === 'model' ? habit : undefined;
    // All that one batch says of an instinct is one verdict.
    const event = `${batch[0]?.id}:${batch[0]?.at}`;
    const isInstinct = !own || (habit?.sightings ?? 0) >= LEAST_SIGHTINGS;
    if (proposal.type === 'contradict') tallyHabit(db, subject.id, 'contradicted', event, last.at);
    else if (own && (fresh || !isInstinct))
      sight(
        db,
        own,
        cited.map((seen) => sightingOf(paths, seen)),
      );
    else tallyHabit(db, subject.id, 'confirmed', event, last.at);
    if (subject === fresh) known.push(fresh);
    return false;
  });
  return refused.length;
}

export function candidateOf({
  id,
  trigger,
  action,
  fields = {},
}: Omit<Candidate, 'topic' | 'fields'> & Pick<HabitFound, 'fields'>): Candidate {
  return { id, trigger, action, fields, topic: topicOf(termsOf(`${trigger}\n${action}`)) };
}

/** One line each, so that nothing a model writes can be a field, a heading or a block to replay. */
function findingOf(proposal: Extract<HabitProposal, { type: 'add' }>): HabitFound {
  const { text: scrub } = createScrubber(process.env);
  const plain = (text: string, width: number) =>
    shortenToLine(scrub(text).replace(/[`~]{3,}/g, '`'), width).replace(/^[#\s-]+/, '');
  const [trigger, action] = [plain(proposal.trigger, 200), plain(proposal.action, 500)];
  const id = idFor(
    action,
    [trigger, action].map((text) => [...termsOf(text)].sort()),
  );
  return { id, kind: 'model', domain: proposal.domain, title: shortenToLine(action, 80), trigger, action };
}

function isRewording(known: Candidate, fresh: Candidate): boolean {
  return shared(known.topic, fresh.topic) >= fresh.topic.size / 3 && agree(claimOf(known), claimOf(fresh));
}

/** A citation must at least speak of the same thing. */
function bearsOn({ command, text, output, edits = [] }: Stored, { topic }: Candidate): boolean {
  const parts = [command, text, output?.slice(-240), ...edits.map(({ path }) => path)];
  return shared(topic, topicOf(termsOf(parts.join('\n')))) > 0;
}

function sightingOf(paths: LearningPaths, seen: Stored) {
  const project = seen.project ?? projectOf({ ...paths, root: seen.root }, seen.cwd);
  return { at: seen.at, project, text: lineOf(seen) };
}
