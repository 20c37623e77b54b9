import { join } from 'node:path';
import { appendJsonLines, readJsonLines } from '#disk';
import type { AgentAbout, Usage } from '../contract';

const VERSION = 1;

/** One call of an agent. */
export interface Call extends AgentAbout {
  call: string;
  run: string;
  task: string;
  agent: string;
}

/** A part of what a call has used. */
export type SpendingEntry = Call & Usage & { ms?: number };

export interface Spent {
  calls: number;
  turns: number;
  ms: number;
  /** Each is absent unless every call has told it. */
  tokens?: number;
  usd?: number;
  /** Of the calls that have told. */
  known: { tokens: number; usd: number };
}

/** What the agents of one invocation have used. Its processes all add to one file, which a resume reads again. */
export class SpendingLog {
  private readonly file: string;

  constructor(runFolder: string) {
    this.file = join(runFolder, 'spending.jsonl');
  }

  add(entry: SpendingEntry): void {
    appendJsonLines(this.file, [{ version: VERSION, ...entry }], { durable: true });
  }

  entries(): SpendingEntry[] {
    return readJsonLines(this.file, VERSION);
  }
}

export function totalOf(entries: readonly SpendingEntry[]): Spent {
  const sum = (key: keyof Usage | 'ms') => entries.reduce((total, entry) => total + (entry[key] ?? 0), 0);
  const callsWith = (key: keyof Usage) =>
    new Set(entries.filter((entry) => entry[key] !== undefined).map(({ call }) => call));
  const asked = [...callsWith('turns')];
  const isTold = (key: keyof Usage) => {
    const told = callsWith(key);
    return asked.every((call) => told.has(call));
  };
  const known = { tokens: sum('inputTokens') + sum('outputTokens'), usd: sum('usd') };
  return {
    calls: asked.length,
    turns: sum('turns'),
    ms: sum('ms'),
    tokens: isTold('inputTokens') ? known.tokens : undefined,
    usd: isTold('usd') ? known.usd : undefined,
    known,
  };
}
