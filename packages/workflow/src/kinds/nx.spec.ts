import { Sandbox } from '../../../../tools/testing/sandbox';

test.each([
  [' NX   Daemon process terminated and closed the connection', ['run test', 'reset', 'run test']],
  [' NX   DB transaction error: database disk image is malformed', ['run test', 'reset', 'run test']],
  ['FAIL a.spec.ts: expected "Daemon process terminated and closed the connection"', ['run test']],
])('after "%s" runs %j', async (complaint, calls) => {
  const box = new Sandbox({
    'node_modules/nx/package.json': '{ "bin": { "nx": "nx.js" } }',
    'node_modules/nx/nx.js': `require('fs').appendFileSync(process.env.OUT + '/marks', process.argv.slice(2).join(' ') + '\\n'); console.log(${JSON.stringify(complaint)}); process.exitCode = 1;`,
  });
  expect((await box.call('run', box.workflow({ tasks: [{ id: 'a', nx: 'test' }] }))).status).toBe(1);
  expect(box.marks()).toEqual(calls);
});

test.each([
  ['lint:fix', {}, true],
  ['format', {}, true],
  ['build', { outputs: ['dist'] }, false],
  ['test', {}, false],
])(
  'whether the cached target %s with %j is called for its edits, and so skips the cache: %s',
  async (name, more, skips) => {
    const graph = { nodes: { a: { data: { root: 'a', targets: { [name]: { cache: true, ...more } } } } } };
    const box = new Sandbox({
      'nx.json': {},
      'a/file': '',
      '.nx/workspace-data/project-graph.json': graph,
      'node_modules/nx/package.json': '{ "bin": { "nx": "nx.js" } }',
      'node_modules/nx/nx.js': `require('fs').appendFileSync(process.env.OUT + '/marks', process.argv.join(' ') + '\\n');`,
    });
    await box.callIn('a', 'run', box.workflow({ tasks: [{ id: 'a', nx: name }] }));
    expect(box.marks()[0].includes('--skip-nx-cache')).toBe(skips);
  },
);
