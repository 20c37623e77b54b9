// Which errors one call is about: every open cause that fits the agent's context, the most upstream first.
import { isModel, type NamedAgent } from '#agents';
import type { ErrorSite } from '#checks';
import { type Cause, getCauseKey, groupByCause } from '../state/causes';
import type { Repair } from '../state/proposal';
import { listEdits, listOpenErrors } from '../state/queries';
import { readGraph } from '../state/workspace';
import { type DraftList, listDraftsToRead } from './drafts';
import { chooseSample, MOST_SITES_WHOLE, pickLarge } from './sample';
import { SiteWriter } from './sites';

/** The characters that a brief's errors may take. A model needs most of its context for the files and its replies. */
const ROOM = { ofProgram: 60_000, ofPerson: 12_000, perToken: 0.75 };
const MOST_SITES_AFTER_SAMPLE = 100;
const USUAL_CONTEXT_TOKENS = { ollama: 16_384, others: 32_768 };

export interface BriefCause extends Cause {
  listed: ErrorSite[];
  /** Rules will be tried on the errors that are not listed. */
  isSample: boolean;
}

export interface Brief {
  causes: BriefCause[];
  /** How many errors belong to causes that did not fit. */
  deferred: number;
  drafts: DraftList;
  writer: SiteWriter;
  /** The characters that its errors may take. */
  room: number;
}

export function chooseBrief(agent: NamedAgent, repair: Repair): Brief {
  const { state, step } = repair;
  const writer = new SiteWriter(step.workspace);
  const room = measureRoom(agent);
  const causes = groupByCause(listOpenErrors(state), readGraph(step));
  const sampled = new Set(pickLarge(causes).filter((cause) => isWorthSampling(cause, repair)));
  const chosen = new Map<Cause, BriefCause>();
  let used = 0;

  // A cause that calls have failed on waits, if there is no room for all.
  const countMisses = ({ key }: Cause) => state.turn.misses[key] ?? 0;
  for (const cause of causes.toSorted((left, right) => countMisses(left) - countMisses(right))) {
    const isSample = sampled.has(cause);
    const listed = isSample ? chooseSample(cause.errors, step) : cause.errors.slice(0, MOST_SITES_WHOLE);
    while (chosen.size === 0 && listed.length > 1 && writer.write(listed).length > room) listed.pop();
    const length = writer.write(listed).length;
    if (chosen.size > 0 && used + length > room) continue;
    used += length;
    chosen.set(cause, { ...cause, listed, isSample: isSample && listed.length < cause.errors.length });
  }

  // A large cause that rules cannot help with gets the room that is left.
  for (const { errors, listed } of [...chosen.values()].filter(({ isSample }) => !isSample)) {
    const messages = new Set(listed.map(({ message }) => message));
    for (const error of errors.slice(listed.length)) {
      used += writer.writeSite(error, messages.has(error.message)).length + 1;
      if (used > room) break;
      messages.add(error.message);
      listed.push(error);
    }
  }

  const deferred = causes
    .filter((cause) => !chosen.has(cause))
    .reduce((total, { errors }) => total + errors.length, 0);
  const drafts = listDraftsToRead(
    isModel(agent.settings) ? Math.max(room - used, room / 2) : ROOM.ofProgram,
    repair,
  );
  return { causes: causes.flatMap((cause) => chosen.get(cause) ?? []), deferred, drafts, writer, room };
}

export function noteSamples({ causes }: Brief, repair: Repair): void {
  for (const cause of causes.filter(({ isSample }) => isSample))
    repair.state.sampled[cause.key] = countMendedByRules(cause, repair);
}

/** A large cause is sampled while a call is left for the rest. It is sampled again only if that has paid, and much is left. */
function isWorthSampling(cause: Cause, repair: Repair): boolean {
  const { state, settings } = repair;
  if (state.turn.calls + 1 >= settings.attempts) return false;
  if (state.experience.differing.includes(cause.key)) return false;
  const atLastSample = state.sampled[cause.key];
  if (atLastSample === undefined) return true;
  return cause.errors.length > MOST_SITES_AFTER_SAMPLE && countMendedByRules(cause, repair) > atLastSample;
}

function countMendedByRules({ key }: Cause, { state }: Repair): number {
  const mended = listEdits(state).flatMap((edit) => (edit.editor === 'rule' ? edit.mended : []));
  return mended.filter((error) => getCauseKey(error) === key).length;
}

function measureRoom({ settings }: NamedAgent): number {
  if (settings.type === 'person') return ROOM.ofPerson;
  if (!isModel(settings)) return ROOM.ofProgram;
  const tokens =
    settings.contextTokens ?? USUAL_CONTEXT_TOKENS[settings.type === 'ollama' ? 'ollama' : 'others'];
  return Math.min(ROOM.ofProgram, tokens * ROOM.perToken);
}
