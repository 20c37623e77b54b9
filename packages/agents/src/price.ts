import type { SettingsOf } from './contract';

/** Dollars for a million tokens. */
type Price = NonNullable<SettingsOf<'ollama'>['price']>;

/** Unknown if the price or a count is. */
export function costOf(price: Price | undefined, inputTokens?: number, outputTokens?: number) {
  if (!price || inputTokens === undefined || outputTokens === undefined) return undefined;
  return (inputTokens * price.input + outputTokens * price.output) / 1e6;
}
