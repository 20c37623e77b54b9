import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';

/** Reports each word such as bad1 as a type error with that number, and fails a test for each such as fails_adds. */
const TOOLS = {
  'types.sh': `echo types >> $OUT/marks; grep -noH 'bad[0-9]' *.ts | sed -E "s/(.*):(.*):bad(.)/\\1(\\2,1): error TS230\\3: Name 'x' is bad./" | grep . && exit 2; exit 0`,
  'all.test.js': `const { test } = require('node:test');
const fs = require('node:fs');
for (const name of ['adds', 'doubles']) test(name, () => require('node:assert').ok(!fs.readFileSync('a.ts', 'utf8').includes('fails_' + name), name));
test('connects', () => {
  const flag = process.env.OUT + '/flaky';
  if (fs.existsSync(flag)) throw (fs.rmSync(flag), new Error('timed out'));
});
`,
};
const TYPES = { run: 'sh types.sh' };
const TESTS = { run: 'node --test' };
const mend = (word) => `sed -i 's/${word}/good/' *.ts`;

async function heal(box, task = {}, ...flags) {
  const flow = box.workflow({ tasks: [{ id: 'heal', fix: TYPES, patience: 2, ...task }] });
  const result = await box.callJson('run', flow, ...flags);
  return { ...result, outputs: result.tasks[0].outputs, notes: result.projects[0].warnings };
}

test('each call is about one cause, and the calls go on past three while the errors get fewer', async () => {
  const files = { 'a.ts': 'bad1\nbad2\nbad3\nbad4\nbad5\n', 'b.ts': 'bad1\n' };
  const box = withAgents(scripted('a', ...[1, 2, 3, 4, 5].map((n) => mend(`bad${n}`))), {
    ...TOOLS,
    ...files,
  });
  const { status, outputs } = await heal(box);
  expect([status, box.marks('calls').length]).toEqual(['succeeded', 5]);
  expect(promptOf(box, 'a-1')).toMatch(
    /look alike:\n\na.ts:1:1 TS2301 .*\nb.ts:1:1 TS2301 .*\n\nOther errors/,
  );
  expect(outputs.causes[0]).toMatchObject({ errors: 2, left: 0, by: 'a, attempt 1' });
});

test('it gives up after the calls that gain nothing, and keeps nothing', async () => {
  const box = withAgents(scripted('a', mend('bad1'), 'echo // >> a.ts'), {
    ...TOOLS,
    'a.ts': 'bad1\nbad2\n',
  });
  const { status, error } = await heal(box);
  expect([status, box.marks('calls').length, box.status()]).toEqual(['rolled-back', 3, []]);
  expect(error.digest).toBe("a.ts:2:1 TS2302 Name 'x' is bad.");
});

test('"attempts" still bounds the calls', async () => {
  const box = withAgents(scripted('a', mend('bad1'), mend('bad2')), { ...TOOLS, 'a.ts': 'bad1\nbad2\n' });
  expect([(await heal(box, { attempts: 1 })).status, box.marks('calls')]).toEqual(['rolled-back', ['a']]);
});

test('a cause that the agent fails on does not hold up the next', async () => {
  const box = withAgents(scripted('a', 'true', mend('bad2'), 'true'), { ...TOOLS, 'a.ts': 'bad1\nbad2\n' });
  await heal(box);
  expect(promptOf(box, 'a-2')).toMatch(/this error:\n\na.ts:2:1 TS2302/);
});

test('kept progress fails, lists what is left, is not published, and is gone on from', async () => {
  const agent = scripted('a', mend('bad1'), 'true', 'true', mend('bad2'));
  const box = withAgents(agent, { ...TOOLS, 'a.ts': 'bad1\nbad2\n' });
  const first = await heal(box, { keepProgress: true });
  expect([first.status, first.outputs.outcome, box.read('a.ts')]).toEqual([
    'failed',
    'partial',
    'good\nbad2\n',
  ]);
  expect(first.outputs.left).toMatchObject([{ path: 'a.ts', line: 2, code: 'TS2302' }]);
  await box.call('ci', 'run', '--to', box.out);
  expect(box.has('../out/heal.patch')).toBe(false);

  expect((await heal(box, { keepProgress: true })).status).toBe('succeeded');
  expect(box.read('a.ts')).toBe('good\ngood\n');
});

test('kept progress can be rolled back', async () => {
  const box = withAgents(scripted('a', mend('bad1')), { ...TOOLS, 'a.ts': 'bad1\nbad2\n' });
  await heal(box, { keepProgress: true });
  expect([(await box.call('rollback')).status, box.status()]).toEqual([0, []]);
});

test.each([
  ['trades two errors for a new one', "sed -i 's/bad1/good/' a.ts; echo bad3 > b.ts"],
  ['breaks a test', "sed -i 's/bad1/good/' a.ts; echo fails_adds >> a.ts"],
  ['silences an error', "sed -i 's,bad1,// @ts-ignore,' a.ts"],
])('an edit that %s is no progress to keep', async (_, edit) => {
  const box = withAgents(scripted('a', edit, 'true'), { ...TOOLS, 'a.ts': 'bad1\nbad1\nbad2\n' });
  const { status } = await heal(box, { fix: [TYPES, TESTS], keepProgress: true });
  expect([status, box.status()]).toEqual(['rolled-back', []]);
});

test('a flaky test is named, and costs no call', async () => {
  const box = withAgents(scripted('a', mend('fails_adds')), { ...TOOLS, 'a.ts': 'fails_adds\n' });
  box.write({ '../out/flaky': '' });
  const { status, notes } = await heal(box, { fix: TESTS });
  expect([status, box.marks('calls')]).toEqual(['succeeded', ['a']]);
  expect(notes).toEqual([expect.stringContaining('The test "connects" of `node --test` is flaky')]);
  expect(promptOf(box, 'a-1')).not.toContain('connects');
});

describe('a report that a check writes and does not declare', () => {
  const fix = { run: 'date +%N > junit.xml; sh types.sh' };

  test('is not in the patch in CI, where nobody else can have saved it', async () => {
    const box = withAgents(scripted('a', mend('bad1')), { ...TOOLS, 'a.ts': 'bad1\n' });
    box.env.CI = 'true';
    const { changes } = await heal(box, { fix });
    expect(changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
  });

  test('stays on a laptop, and is named', async () => {
    const box = withAgents(scripted('a', mend('bad1')), { ...TOOLS, 'a.ts': 'bad1\n' });
    const result = await heal(box, { fix });
    expect(box.has('junit.xml')).toBe(true);
    expect(JSON.stringify(result)).toMatch(/junit.xml changed each time.*add it to .gitignore/);
  });
});

describe('on a branch', () => {
  function branch(agent, base, files) {
    const box = withAgents(agent, { ...TOOLS, ...base });
    box.sh('git checkout -qb work');
    box.write(files);
    box.sh('git add -A; git commit -qm "Do the work"');
    return box;
  }
  const fix = [TYPES, TESTS].map((check) => ({ ...check, onlyNew: true }));

  test("the base's errors and tests are listed, and never sent to an agent", async () => {
    const agent = scripted('a', mend('bad2'), mend('fails_doubles'));
    const box = branch(
      agent,
      { 'a.ts': 'bad1\nfails_adds\n' },
      { 'a.ts': 'bad2\nfails_doubles\nbad1\nfails_adds\n' },
    );
    const { status, notes } = await heal(box, { fix });
    expect([status, box.read('a.ts')]).toEqual(['succeeded', 'good\ngood\nbad1\nfails_adds\n']);
    expect(notes.join('\n')).toMatch(/base has it too: a.ts:3:1 TS2301[^]*base has it too: .*"adds"/);
    expect(promptOf(box, 'a-1') + promptOf(box, 'a-2')).not.toMatch(/TS2301|"adds"/);
  });

  test.each([
    ['another error in place of an old one', 'bad2\n'],
    ['one more like the old one', 'bad1\nbad1\n'],
  ])('%s is new', async (_, text) => {
    const box = branch(scripted('a', 'true'), { 'a.ts': 'bad1\n' }, { 'a.ts': text });
    const { status, outputs } = await heal(box, { fix: fix[0] });
    expect([status, outputs.left.length]).toEqual(['rolled-back', 1]);
  });

  test('renaming an export back is rejected, and the agent is shown the change', async () => {
    const agent = scripted('a', `sed -i s/newer/older/ lib.ts; ${mend('bad1')}`, mend('bad1'));
    const box = branch(
      agent,
      { 'a.ts': '', 'lib.ts': 'export const older = 1;\n' },
      { 'a.ts': 'bad1\n', 'lib.ts': 'export const newer = 1;\n' },
    );
    expect((await heal(box, { fix: fix[0] })).changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
    expect(promptOf(box, 'a-2')).toMatch(
      /- Do the work[^]*\+export const newer[^]*rejected, as it undoes the branch/,
    );
  });
});

test('an error is not new because tsc now explains it, and not the one that was mended', async () => {
  const explaining = `sh types.sh > $OUT/said || { sed "1a\\  Type 'null' is not assignable." $OUT/said; exit 2; }`;
  const box = withAgents(scripted('a', 'echo good > a.ts', 'true'), {
    ...TOOLS,
    'a.ts': 'bad1\n',
    'b.ts': 'let x = bad1\n',
  });
  const { outputs } = await heal(box, { fix: { run: explaining }, keepProgress: true });
  expect([outputs.outcome, box.status()]).toEqual(['partial', [' M a.ts']]);
});

test('the edit that makes a project compile stays though it breaks a test, which is the next cause', async () => {
  const box = withAgents(scripted('a', 'echo fails_adds > a.ts', mend('fails_adds')), {
    ...TOOLS,
    'a.ts': 'bad1\n',
  });
  const fix = [
    { run: 'echo "> nx run ui:typecheck"; sh types.sh' },
    { run: 'echo "> nx run ui:test"; node --test' },
  ];
  expect([(await heal(box, { fix })).status, box.read('a.ts')]).toEqual(['succeeded', 'good\n']);
});
