import { type Line, total } from '@shop/cart';

export function receipt(lines: Line[], card: string): string {
  return `${total(lines)}, paid with the card ending in ${card.substr(-4)}`;
}
