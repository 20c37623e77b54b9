import { describeLimits, type Spent } from '#agents';

export function describeSpent({ usd, tokens, turns, ms, known }: Spent): string {
  const part = (unit: 'usd' | 'tokens', total: number | undefined, noun: string) => {
    const amount = describeLimits({ [unit]: known[unit] });
    if (total !== undefined) return amount;
    return known[unit] > 0 ? `at least ${amount}` : `${noun} unknown`;
  };
  return [part('usd', usd, 'cost'), part('tokens', tokens, 'tokens'), describeLimits({ turns, ms })].join(
    ', ',
  );
}

export function describeSaving(spent: Spent): string {
  return `Saved by the cache: ${describeSpent(spent)}`;
}
