import { holds, renderData } from './evaluate';

const values = { n: 10, text: '9', off: 'false', list: ['a', 'b'], 'my-name': 'x y' };
const lookup = ([, name]) => values[name];

test.each([
  ['inputs.n > inputs.text', true],
  ["inputs.n == '10' && inputs.text != 10", true],
  ['inputs.off', false],
  ['inputs.missing && inputs.missing > 0', false],
  ['!inputs.missing || inputs.missing > 0', true],
  ['!inputs.missing', true],
  ['true || false && false', true],
  ['(true || false) && false', false],
  ["${{ contains(inputs.list, 'b') && startsWith(inputs.my-name, 'x ') }}", true],
  ["${{ '}}' == '}}' }}", true],
  ['inputs.n <= 10 && inputs.n >= 10 && !(inputs.n < 10)', true],
])('%s is %s', (condition, expected) => {
  expect(holds(condition, lookup)).toBe(expected);
});

test('an order between things that are not numbers is an error', () => {
  expect(() => holds('inputs.off < 1', lookup)).toThrow(
    expect.objectContaining({ message: expect.stringContaining('is not a number') }),
  );
});

test('a whole expression keeps its type, and one among text becomes text', () => {
  const data = {
    a: '${{ inputs.n }}',
    b: ['n=${{ inputs.n }}', "${{ inputs.missing || 'none' }}"],
    c: "${{ '${{' }}",
  };
  expect(renderData(data, lookup)).toEqual({ a: 10, b: ['n=10', 'none'], c: '${{' });
});
