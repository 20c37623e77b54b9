import { renderColumns } from './columns';

test('columns are as wide as their longest cell, and no line ends in spaces', () => {
  const rows = [
    ['a', '1', 'x'],
    ['long', '200', ''],
  ];
  expect(renderColumns(rows, [{}, { right: true }])).toEqual(['a       1  x', 'long  200']);
});
