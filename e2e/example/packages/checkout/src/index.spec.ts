import { receipt } from './index';

test('shows the total and only the end of the card number', () => {
  const lines = [{ sku: 'MUG-BLU-001', price: 'EUR 4.00', quantity: 3 }];
  expect(receipt(lines, '0000111122223456')).toBe('EUR 12.00, paid with the card ending in 3456');
});
