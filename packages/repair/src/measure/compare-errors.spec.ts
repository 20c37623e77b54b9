import { compareErrors } from './compare-errors';

const type = (id, project) => ({ id, project, category: 'typecheck' });
const failing = { id: 'shows', project: 'ui', category: 'test', test: 'shows' };
const treeOf = (...sites) => ({
  results: [{ id: '0', checks: [0], status: 'failed', exitCode: 1, errors: sites }],
});
const graph = ['data', 'ui', 'other'].map((name) => ({ name, folder: name, targets: {}, dependencies: [] }));

test.each([
  ['its project does not compile yet', type('left', 'ui'), 'premature'],
  ['only another project does not compile', type('left', 'other'), 'broken'],
])('a test that the mending of a type error breaks, while %s', (_, left, verdict) => {
  const difference = compareErrors(treeOf(type('mended', 'data'), left), treeOf(left, failing), graph);
  expect({ broken: difference.broken, premature: difference.premature }).toEqual({
    broken: [],
    premature: [],
    [verdict]: [failing],
  });
});

test('an edit that mends no type error answers for the tests that it breaks', () => {
  const left = type('left', 'ui');
  expect(compareErrors(treeOf(left), treeOf(left, failing), graph).broken).toEqual([failing]);
});
