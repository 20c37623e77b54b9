import type { Cost } from '../src/history/shape';

export function time(ms: number): string {
  const [unit, size] =
    ms >= 3.6e6
      ? ['h', 3.6e6]
      : ms >= 6e4
        ? ['min', 6e4]
        : ms >= 1e3
          ? ['s', 1e3]
          : ms >= 1 || ms === 0
            ? ['ms', 1]
            : ['µs', 1e-3];
  return `${Number((ms / size).toPrecision(3))} ${unit}`;
}

/** An agent need not tell what it costs. */
export function money(cost: Cost | undefined): string {
  if (!cost) return '-';
  const { usd, isWhole } = cost;
  const amount = `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
  if (isWhole) return amount;
  return usd > 0 ? `at least ${amount}` : 'cost unknown';
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}
