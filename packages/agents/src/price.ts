import type { SettingsOf } from './contract';

/** Dollars for a million tokens. */
type Price = NonNullable<SettingsOf<'ollama'>['price']>;

/** Shares of the input's price. They are Anthropic's, and the first is also OpenAI's and Google's for current models. */
const CACHE_READ = 0.1;
const CACHE_WRITE = 1.25;

export interface Tokens {
  /** With those of the cache. */
  inputTokens?: number;
  /** With the reasoning. */
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

/** Unknown if the price or a count is. */
export function costOf(price: Price | undefined, tokens: Tokens): number | undefined {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = tokens;
  if (!price || inputTokens === undefined || outputTokens === undefined) return undefined;
  const { input, output, cacheRead = input * CACHE_READ, cacheWrite = input * CACHE_WRITE } = price;
  const fresh = inputTokens - cacheReadTokens - cacheWriteTokens;
  return (
    (fresh * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) /
    1e6
  );
}
