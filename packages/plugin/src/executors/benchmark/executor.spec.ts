import { REPOSITORY, Sandbox } from '../../../../../tools/testing/sandbox';
import { benchmarkKeyOf } from './key';

// Its cases run in workers, which need the built code.
const EXECUTOR = `${REPOSITORY}/dist/packages/plugin/src/executors/benchmark/executor.js`;

function benchmark(box, options) {
  const projectGraph = { nodes: { lib: { data: { root: 'lib' } } } };
  const args = [
    { files: ['lib/a.bench.mjs'], ...options },
    { root: box.root, projectName: 'lib', targetName: 'benchmark', projectGraph },
  ];
  const script = `require('${EXECUTOR}').default(...${JSON.stringify(args)}).then(({ success }) => (process.exitCode = +!success))`;
  return box.run(process.execPath, ['-e', script]);
}

test('it fails against a ref or a baseline that is faster, and a ref that moves changes its key', () => {
  const box = Sandbox.repository({
    'nx.json': {},
    'lib/cost.mjs': 'export default 10;',
    'lib/a.bench.mjs': `import 'nx-knack/bench'; import cost from './cost.mjs';
      export default { turns: 1, warmups: 0, turnMs: 0, cases: { work: () => ({ overriddenDuration: cost }) } };`,
  });
  expect(benchmark(box, { saveBaseline: true, rounds: 2 })).toMatchObject({ status: 0 });
  box.sh('sed -i s/10/12/ lib/cost.mjs; git commit -qam slower; git branch base');
  expect(benchmark(box, { baseline: true, rounds: 2 }).text).toContain('slower than the baseline, by 20.0%');

  const key = benchmarkKeyOf(['--against=base'], box.root);
  box.sh('git branch -f base HEAD~');
  expect(benchmarkKeyOf(['--against', 'base'], box.root)).not.toBe(key);
  expect(benchmark(box, { against: 'base' })).toMatchObject({
    status: 1,
    text: expect.stringContaining('slower than base'),
  });
});
