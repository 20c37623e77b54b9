import { findAssignments } from './assignments';
import { scrubData } from './data';
import { type Environment, listNeedles, makeNeedleFinder } from './environment';
import { findKnownValues } from './known-values';
import { findLoginFlags, findUrlPasswords } from './logins';
import type { Finder } from './span';
import { createStream, type ScrubStream } from './stream';
import { findTokenShapes } from './token-shapes';

export interface Scrubber {
  /** Replaces each secret with `[REDACTED]`. Idempotent. */
  text(text: string): string;
  /** A deep copy of JSON-like data, with strings and the values of secret-named keys scrubbed. */
  value<T>(value: T): T;
  /** Gives the result of `text` however the input is cut into chunks, in bounded memory. */
  stream(): ScrubStream;
  /** The secrets that it knows from its environment, in each form that it looks for. */
  needles: readonly string[];
}

const FINDERS: Finder[] = [
  findAssignments,
  findTokenShapes,
  findUrlPasswords,
  findLoginFlags,
  findKnownValues,
];

/** The values of the secret-named variables of `env`, and those of noted `.env` files, are scrubbed wherever they occur. */
export function createScrubber(env: Environment = {}): Scrubber {
  const needles = listNeedles(env);
  const finders = [...FINDERS, makeNeedleFinder(needles)];
  const find: Finder = (text, spans) => {
    for (const finder of finders) finder(text, spans);
  };
  const text = (input: string): string => {
    const stream = createStream(find);
    return stream.write(input) + stream.end();
  };
  return {
    text,
    value: <T>(value: T) => scrubData(value, text) as T,
    stream: () => createStream(find),
    needles,
  };
}
