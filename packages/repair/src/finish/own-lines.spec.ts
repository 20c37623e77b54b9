import { formatOwnLines } from './own-lines';

test.each([
  [
    'a line between two that are not formatted',
    ['a( 1 );', 'b(«2¦ 22 »);', 'c( 3 );'],
    ['a(1);', 'b(«2¦22»);', 'c(3);'],
    ['a( 1 );', 'b(22);', 'c( 3 );'],
  ],
  [
    'a call that is joined',
    ['a( 1 );', 'b(', '  «long¦x»,', ');', '', '', 'c();'],
    ['a(1);', '«b(\n  long,\n);¦b(x);»', '', 'c();'],
    ['a( 1 );', 'b(x);', '', '', 'c();'],
  ],
  [
    'no statement that was not formatted on another of its lines',
    ['b(  1,', '  «2¦3»);'],
    ['b(1, «2¦3»);'],
    ['b(  1,', '  3);'],
  ],
])('it formats %s', (_, written, laidOut, expected) => {
  const takeSide = (lines, side) =>
    lines.join('\n').replace(/«([^»]*)»/g, (_, sides) => sides.split('¦')[side]);
  const before = takeSide(written, 0);
  const versions = {
    original: before,
    before,
    after: takeSide(written, 1),
    formattedBefore: takeSide(laidOut, 0),
    formatted: takeSide(laidOut, 1),
  };
  expect(formatOwnLines(versions)).toBe(expected.join('\n'));
});
