import { treePath } from '#disk';
import { isIdle } from '../../record/idle';
import type { Stored } from '../../record/log';
import type { HabitFound } from '../store/habits';

/** After this long, what a session does next has nothing to do with what it did last. */
const PAUSE_MS = 10 * 60_000;
export const MESSAGE = '"<message>"';

const LONGEST_STEP = 200;
const CORRECTING =
  /^\W*(?:no+|nope|wrong|stop|actually)\b|\b(?:don['’]?t|do not|never|always|instead|rather than|prefer|i (?:said|told you))\b|, not\b/i;

/** The little that the miner keeps of an observation. */
export interface Fact {
  /** Of the observation, counted from the first. */
  number: number;
  at: number;
  /** One session of one source in one working tree. */
  stream: string;
  /** A `turn` is a prompt that corrects nothing. */
  kind: 'command' | 'edit' | 'correction' | 'turn';
  /** The steps of a command line, the paths of an edit, or the words of a correction. */
  parts: string[];
  /** From the top of the working tree. */
  folder: string;
  failed?: boolean;
}

/** A finding, and the fact that ends each occurrence of it. */
export interface Pattern extends HabitFound {
  occurrences: Fact[];
  /** The folders that it concerns. Default: those of its occurrences. */
  folders?: string[];
  /** The id of the habit that says the opposite. */
  opposite?: string;
}

export function factOf(seen: Stored, number: number): Fact | undefined {
  const { at, source, session, agent, root, cwd, command, text = '', exitCode } = seen;
  const stream = [source, session, agent, root].join(' ');
  const about = { number, at, stream, folder: treePath(root, cwd) ?? '' };
  if (seen.kind === 'edit')
    return { ...about, kind: 'edit', parts: (seen.edits ?? []).map(({ path }) => path) };
  if (seen.kind === 'prompt') {
    // A long prompt is a new task, and a question is no rule.
    const corrects = text.length <= 300 && CORRECTING.test(text) && !/\?\s*$/.test(text);
    return corrects ? { ...about, kind: 'correction', parts: [text] } : { ...about, kind: 'turn', parts: [] };
  }
  // The order of Nx's tasks is Nx's own, and nobody's habit.
  if (seen.kind !== 'command' || !command || seen.undecided || ['nx', 'pipeline'].includes(source))
    return undefined;
  return { ...about, kind: 'command', parts: stepsOf(command), ...(exitCode && { failed: true }) };
}

/** Looking around is no step of any habit. */
export function isLooking({ kind, parts }: Fact): boolean {
  return kind === 'command' && parts.length > 0 && parts.every(isIdle);
}

/** The facts of each stream in their order, cut wherever it paused. */
export function stretchesOf(facts: readonly Fact[]): Fact[][] {
  const stretches: Fact[][] = [];
  const open = new Map<string, Fact[]>();
  for (const fact of facts) {
    const stretch = open.get(fact.stream);
    if (stretch && Math.abs(fact.at - (stretch.at(-1)?.at ?? 0)) <= PAUSE_MS) stretch.push(fact);
    else open.set(fact.stream, stretches[stretches.push([fact]) - 1] ?? []);
  }
  return stretches;
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Without what differs each time, or only trims the output. None if it is a script and not a step. */
function stepsOf(command: string): string[] {
  const line = command
    .slice(0, 4000)
    .replace(
      /(?<=\bgit commit [^"'&|;\n]{0,40}?(?:-a?m|--message)[ =])(?:"[^"]*"|'[^']*'|[^\s&|;]+)/g,
      MESSAGE,
    )
    .replace(/(?: 2>&1)?(?: \| ?(?:tail|head)(?: -n)?(?: -?\d+)?)?$/, '')
    .trim();
  if (line.length > LONGEST_STEP || line.includes('\n')) return [];
  const isPlainChain = !/["'`(|;]|\b(?:cd|export|source) /.test(line.replaceAll(MESSAGE, ''));
  return isPlainChain ? line.split(/ +&& +/) : [line];
}
