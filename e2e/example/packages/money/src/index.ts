export interface Money {
  currency: string;
  cents: number;
}

/** Reads a price such as "EUR 12.50". */
export function parseMoney(text: string): Money {
  return { currency: text.substr(0, 3), cents: Math.round(Number(text.substr(4)) * 100) };
}

export function formatMoney({ currency, cents }: Money): string {
  return `${currency} ${(cents / 100).toFixed(2)}`;
}
