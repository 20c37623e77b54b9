import type { TaskContext } from '#core';

/** Where an agent works. */
export interface Surroundings {
  /** The root of the workspace, which may be a copy. */
  workspace: string;
}

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** Unknown if the price or a count is. */
export function costOf(price: Price | undefined, inputTokens?: number, outputTokens?: number) {
  if (!price || inputTokens === undefined || outputTokens === undefined) return undefined;
  return (inputTokens * price.input + outputTokens * price.output) / 1e6;
}

/** An agent that this machine seems to have. Finding one starts nothing and asks no server. */
export interface Finding {
  /** A name for it in the configuration. */
  name: string;
  /** What gave it away, such as "codex is on the PATH". */
  sign: string;
  settings: Record<string, unknown>;
}

export type Finder = (env: TaskContext['env']) => Finding[];
