import { colourOf, total } from './index';

const shirt = { sku: 'TSH-RED-042', price: 'EUR 12.50', quantity: 2 };

test('finds the colour in a SKU', () => {
  expect(colourOf(shirt)).toBe('RED');
});

test('adds up the lines', () => {
  expect(total([shirt, { sku: 'MUG-BLU-001', price: 'EUR 4.00', quantity: 1 }])).toBe('EUR 29.00');
});
