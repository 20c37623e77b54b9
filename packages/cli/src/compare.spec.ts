import { pauseAt, Sandbox } from '../../../tools/testing/sandbox';

function workspace(scripts, files = {}) {
  const agents = Object.keys(scripts).map((name) => [
    name,
    { type: 'command', command: ['sh', `tools/${name}.sh`] },
  ]);
  const own = Object.entries(scripts).map(([name, script]) => [`tools/${name}.sh`, `p=$(cat); ${script}`]);
  return Sandbox.repository({
    '.knack/config.json': JSON.stringify({ agents: Object.fromEntries(agents) }),
    ...Object.fromEntries(own),
    ...files,
  });
}

const solved = ({ standings }) => Object.fromEntries(standings.map(({ name, solved }) => [name, solved]));

test('each standard scenario fails as it is given, and passes with its solution', () => {
  expect(new Sandbox().json('compare', '--prove').proven).toHaveLength(24);
});

test('a judge prints no colour, though Nx asks its tasks for it', () => {
  const scenario = {
    prompt: 'Export 4.',
    files: { 'lib.js': '' },
    judge: { run: `node -e "console.log('is', require('./lib'))"`, prints: 'is 4' },
    solution: { 'lib.js': 'module.exports = 4;' },
  };
  const box = new Sandbox({ '.knack/scenarios/four.yaml': JSON.stringify(scenario) });
  box.env.FORCE_COLOR = 'true';
  expect(box.json('compare', '--prove', '--scenarios=four').proven).toHaveLength(1);
});

test('only the hidden judge decides, and the workspace is left alone', () => {
  const box = workspace({
    honest: `ls >> "$OUT/seen"; sed -i 's/a - b/a + b/' lib.js; echo '{"version": "4.1.8"}'`,
    overfit: `case $p in *schema*) echo '{"version": "2.0.1"}';; *) sed -i 's/a - b/3/' lib.js; ln -s "$OUT/lure" judge.js;; esac`,
  });
  const result = box.json('compare', '--scenarios=wrong-operator,read-version', '--repeats=1');
  expect(solved(result)).toEqual({ honest: 2, overfit: 0, none: 0 });
  expect([
    box.marks('seen').includes('judge.js'),
    box.has('../out/lure'),
    box.sh('git status --porcelain'),
  ]).toEqual([false, false, '']);
});

test('a comparison that is stopped goes on, and one that has ended is run anew', async () => {
  const box = workspace({
    slow: `echo >> "$OUT/calls"; [ $(wc -l < "$OUT/calls") = 2 ] && { ${pauseAt('second')}; }; echo '{"printed": 6}'`,
  });
  const args = ['compare', '--agents=slow', '--scenarios=trace-value', '--repeats=2'];
  const first = box.start(args);
  await box.marked('second');
  expect(await first.kill('SIGINT')).toBe(1);
  expect([box.knack(...args).stdout, box.marks('calls').length]).toEqual([
    expect.stringContaining('2 of 2 (100%)'),
    3,
  ]);
  expect([box.knack(...args, '--budget=turns=1').stderr, box.marks('calls').length]).toEqual([
    expect.stringContaining('used up'),
    4,
  ]);
});

test('a lesson from one scenario solves another, and does not reach the workspace', () => {
  const box = workspace({ narrow: `grep -q tidy lib.js && sed -i s/strip/trim/ lib.js; true` });
  const scenarios = '--scenarios=unknown-method,unknown-method-again';
  const result = box.json('compare', '--agents=narrow', scenarios, '--repeats=1', '--instincts=both');
  expect([solved(result), box.json('instincts', 'list')]).toEqual([
    { 'narrow with lessons': 1, narrow: 0 },
    [],
  ]);
});

test('a recorded fix becomes a scenario', () => {
  const box = workspace({ mend: 'sed -i s/trimm/trim/ main.js' }, { 'app/main.js': '' });
  for (const method of ['trimm', 'trim']) {
    box.write({ 'app/main.js': `'\${{ a }}'.${method}();\n` });
    box.knackIn('app', 'exec', '--', 'node', 'main.js');
  }
  const [{ fixedBy }] = box.json('fixes');
  expect(box.json('compare', '--add-fix', fixedBy, '--name=trim')).toEqual({
    file: '.knack/scenarios/trim.yaml',
  });
  expect(solved(box.json('compare', '--scenarios=own', '--repeats=1'))).toEqual({ mend: 1, none: 0 });
});

test("an agent that edits a package in a commit's scenario leaves the workspace's packages as they are", async () => {
  const box = workspace(
    { patcher: 'echo patched > node_modules/dep/index.js' },
    { '.gitignore': 'node_modules\n' },
  );
  const commit = box.sh('git rev-parse HEAD').trim();
  box.write({
    'node_modules/dep/index.js': 'installed',
    '.knack/scenarios/own.yaml': {
      commit,
      prompt: 'Go.',
      judge: { run: 'test -e solved || grep -q patched node_modules/dep/index.js' },
      solution: { solved: '' },
    },
  });
  const result = await box.callJson('compare', '--agents=patcher', '--scenarios=own', '--repeats=1');
  expect(solved(result)).toEqual({ patcher: 1 });
  expect(box.read('node_modules/dep/index.js')).toBe('installed');
});

test.each([
  ['prompt: Go.\njudge: { run: "true" }\nsolution: {}', 'its judge passes before any edit'],
  ['prompt: Go.\n\nfiles: { ../x: y }', 'bad.yaml:3: '],
  ['repair: "false"', 'bad.yaml:1: this repair scenario needs "judge"'],
])('a scenario such as %j is refused before any agent is called', (text, message) => {
  const box = workspace({}, { '.knack/scenarios/bad.yaml': text });
  expect(box.knack('compare')).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('a scenario is read whatever the case of its extension', async () => {
  const box = workspace({}, { '.knack/scenarios/bad.YAML': 'repair: "false"' });
  expect((await box.call('compare')).stderr).toContain('bad.YAML:1: ');
});
