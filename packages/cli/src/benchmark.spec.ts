import { Sandbox } from '../../../tools/testing/sandbox';

// The case reports its own time, so nothing here depends on the clock.
const BENCH = `import { defineBenchmark } from 'nx-knack/bench';
import { cost } from './cost.js';
export default defineBenchmark({ turns: 1, warmups: 0, turnMs: 0, cases: { work: () => ({ overriddenDuration: cost }) } });`;

function run(edit, benchmark) {
  const box = Sandbox.repository({ 'a.bench.ts': BENCH, 'cost.js': 'exports.cost = 1;\n' });
  box.write({ 'cost.js': 'exports.cost = 10;\n' });
  const view = box.json('run', box.workflow({ tasks: [{ id: 'edit', run: edit }], verify: [{ benchmark }] }));
  return [view.error?.message ?? view.checks[0].outputs.log[0], box.read('cost.js')];
}

function judges(edit, goal, words, cost) {
  expect(run(edit, goal)).toEqual([expect.stringContaining(words), `exports.cost = ${cost};\n`]);
}

test.each([
  ['sed -i s/10/9.5/ cost.js', 'faster', 'no benchmark is measurably faster', 10],
  ['sed -i s/10/5/ cost.js', 'faster', '5 ms, -50.0%', 5],
])('`%s` against "benchmark: %s" gives "%s"', judges);

test.each([
  ['sed -i s/10/13/ cost.js', 'no-slower', 'a: work is slower than the tree before the run, by 30.0%', 10],
  ['sed -i "s/: cost/: 1/" a.bench.ts', 'faster', 'the edits change a.bench.ts', 10],
])('`%s` against "benchmark: %s" gives "%s"', judges);
