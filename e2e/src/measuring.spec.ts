import { noted } from '../../tools/testing/tasks';
import { libAndApp } from './rig/projects';
import { Workspace } from './rig/workspace';

const RESULTS = '.knack/out/lib/benchmark/results.json';

test('a generated benchmark is a cached target, and times functions, commands and workflows at each size', () => {
  const workspace = new Workspace('bare', {
    ...libAndApp({}),
    'app/vitest.bench.ts': "import { bench } from 'vitest';",
    'lib/flow.yaml': { tasks: [{ id: 'a', run: 'test ! -e made; touch made' }] },
    'lib/more.bench.mjs': `import 'nx-knack/bench';
      export const outside = { rounds: 1, turns: 2, warmups: 0, cases: { sh: { command: 'echo >> $OUT/marks' }, flow: { workflow: 'flow.yaml' } } };`,
  });
  workspace.passes('g', 'nx-knack:benchmark', 'sorting', '--project=lib');
  const text = workspace.passes('run-many', '-t', 'benchmark', '--rounds=2', '--output-style=static');
  expect(text).toMatch(/Mean .* Median .* p95 [^]*sorting: sort\/10000 [^]*sorting: sort grows as size\^/);
  const ids = JSON.parse(workspace.read(RESULTS)).cases.map(({ id }) => id);
  expect(ids.slice(2)).toEqual(['sorting: sort/10000', 'more.outside: sh', 'more.outside: flow']);
  const marks = workspace.marks().length;
  workspace.passes('run', 'lib:benchmark', '--rounds=2');
  expect([workspace.marks().length, workspace.has('lib/made')]).toEqual([marks, false]);
});

test('it fails against a ref or a baseline that is faster, and a ref that moves is no hit', () => {
  const workspace = new Workspace('bare', {
    ...libAndApp({}),
    'lib/cost.mjs': 'export default 10;',
    'lib/a.bench.mjs': `import 'nx-knack/bench'; import cost from './cost.mjs';
      export default { turns: 1, warmups: 0, turnMs: 0, cases: { work: () => ({ overriddenDuration: cost }) } };`,
  });
  workspace.passes('run', 'lib:benchmark', '--save-baseline');
  workspace.sh('sed -i s/10/12/ lib/cost.mjs; git commit -qam slower; git branch base');
  expect(workspace.nx('run', 'lib:benchmark', '--baseline').text).toContain(
    'slower than the baseline, by 20.0%',
  );
  workspace.passes('run', 'lib:benchmark', '--against=base');
  workspace.sh('git branch -f base HEAD~');
  expect(workspace.nx('run', 'lib:benchmark', '--against=base')).toMatchObject({
    status: 1,
    text: expect.stringContaining('slower than base'),
  });
});

test('compare is an executor', () => {
  const compare = { executor: 'nx-knack:compare', options: { scenarios: ['trace-value'], repeats: 1 } };
  const agents = { six: { type: 'command', command: ['echo', '{"printed": 6}'] } };
  const workspace = new Workspace('bare', {
    ...libAndApp({}, { compare }),
    '.knack/config.json': { agents },
  });
  expect(workspace.passes('run', 'lib:compare')).toMatch(/six +\| 1 of 1[^]*none +\| 0 of 1[^]*within noise/);
});

test('a record is made on its own branch with no other file, and is superseded', () => {
  const workspace = new Workspace('bare', libAndApp({}));
  workspace.sh('echo mine > lib/a.txt; git add lib');
  workspace.passes('g', 'nx-knack:adr', 'Use "UTC", $always', '--branch');
  expect([
    workspace.sh('git branch --show-current; git show --format= --name-only'),
    workspace.status(),
  ]).toEqual(['adr/0001-use-utc-always\ndocs/adr/0001-use-utc-always.md\n', ['M  lib/a.txt']]);
  workspace.passes('g', 'nx-knack:adr', 'Use local time', '--supersedes=1', '--status=accepted');
  expect(workspace.sh('grep -h ^status docs/adr/*')).toBe(
    'status: superseded by 0002-use-local-time\nstatus: accepted\n',
  );
});

test("a cached patch that reaches too far in Nx's graph waits for a decision", () => {
  const workspace = new Workspace('bare', {
    ...libAndApp({ lib: { tasks: [noted('echo edit >> a.txt')] } }),
    '.knack/config.json': { decisions: { limits: { projects: 1 } } },
  });
  workspace.passes('run', 'lib:agent-workflow-patch');
  expect(workspace.nx('run', 'lib:agent-workflow').text).toContain(
    'it affects 2 projects, past the limit of 1',
  );
  workspace.knack('approve');
  expect(workspace.read('docs/adr/0001-agent-workflow-in-lib.md')).toMatch(
    /2 projects: app, lib[^]*work: succeeded/,
  );
});
