import { formatMoney, parseMoney } from './index';

test('reads and writes a price', () => {
  expect(parseMoney('EUR 12.50')).toEqual({ currency: 'EUR', cents: 1250 });
  expect(formatMoney({ currency: 'USD', cents: 705 })).toBe('USD 7.05');
});
