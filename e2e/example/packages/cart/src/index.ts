import { formatMoney, parseMoney } from '@shop/money';

export interface Line {
  sku: string;
  price: string;
  quantity: number;
}

/** A SKU such as "TSH-RED-042" has its colour in the middle. */
export function colourOf({ sku }: Line): string {
  return sku.substr(4, 3);
}

export function total(lines: Line[]): string {
  const cents = lines.reduce((sum, { price, quantity }) => sum + parseMoney(price).cents * quantity, 0);
  return formatMoney({ currency: parseMoney(lines[0].price).currency, cents });
}
