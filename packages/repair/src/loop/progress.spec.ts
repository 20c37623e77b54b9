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

const MEND_LISTED = `grep -o '^[a-z0-9]*.ts:[0-9]*' $OUT/a-$n | while IFS=: read f l; do sed -i "$l s/bad[0-9]*/good_$l/" $f; done`;

test('one call carries every cause, and the checks run before it and after it', async () => {
  const files = { 'a.ts': 'bad1\nbad2\nbad3\nbad4\nbad5\n', 'b.ts': 'bad1\n' };
  const box = withAgents(scripted('a', MEND_LISTED), { ...TOOLS, ...files });
  const { outputs } = await heal(box);
  expect(box.marks('calls')).toHaveLength(1);
  expect(box.marks()).toHaveLength(2);
  expect(outputs.causes[0]).toMatchObject({ errors: 2, left: 0, by: 'a, attempt 1' });
});

test('the calls go on past three while errors get mended, and only the cheapest failing check runs between them', async () => {
  const agent = scripted('a', ...[1, 2, 3, 4, 5].map((n) => mend(`bad${n}`)));
  const box = withAgents(agent, { ...TOOLS, 'a.ts': 'bad1\nbad2\nbad3\nbad4\nbad5\n' });
  const { status } = await heal(box, { fix: [{ run: 'echo >> $OUT/tests; node --test' }, TYPES] });
  expect(status).toBe('succeeded');
  expect(box.marks('calls')).toHaveLength(5);
  expect(box.marks('tests')).toHaveLength(2);
});

test('if the last round fails, the loop goes on from there', async () => {
  const box = withAgents(scripted('a', mend('bad1'), 'echo fails_adds > a.ts', mend('fails_adds')), {
    ...TOOLS,
    'a.ts': 'bad1\nbad2\n',
  });
  expect((await heal(box, { fix: [TYPES, TESTS] })).status).toBe('succeeded');
  expect(promptOf(box, 'a-3')).toMatch(/^all.test.js:3:.*"adds"/m);
});

describe('errors that come in waves', () => {
  test('one error hides three', async () => {
    const agent = scripted('a', mend('bad1'), mend('bad2'), mend('bad3'), mend('bad4'));
    const box = withAgents(agent, { ...TOOLS, 'a.ts': 'bad1\n', 'b.ts': 'bad2\nbad3\nbad4\n' });
    const run = 'sh types.sh > $OUT/said || { grep TS2301 $OUT/said || cat $OUT/said; exit 2; }';
    expect((await heal(box, { fix: { run }, patience: 1 })).status).toBe('succeeded');
  });

  test('a tool stops at its first error, and all are alike', async () => {
    const box = withAgents(scripted('a', MEND_LISTED), { ...TOOLS, 'a.ts': 'bad1\nbad1\nbad1\nbad1\n' });
    expect((await heal(box, { fix: { run: 'sh types.sh | sed -n 1p' }, patience: 1 })).status).toBe(
      'succeeded',
    );
  });

  test('a test reaches its second assertion', async () => {
    const box = withAgents(scripted('a', 'sed -i s/2/1/ first.js', 'sed -i s/3/1/ second.js'), {
      'first.js': 'module.exports = 2;',
      'second.js': 'module.exports = 3;',
      'both.test.js': `const { equal } = require('node:assert');
require('node:test')('both', () => {
  equal(require('./first'), 1);
  equal(require('./second'), 1);
});`,
    });
    expect((await heal(box, { fix: TESTS, patience: 1 })).status).toBe('succeeded');
  });

  test('a slip of syntax does not cost the rest of the edit', async () => {
    const box = withAgents(scripted('a', 'echo "good (" > a.ts', 'echo good > a.ts'), {
      ...TOOLS,
      'a.ts': 'bad1 bad2\n',
    });
    const run = `grep -q '(' a.ts && echo "a.ts(1,7): error TS1005: ')' expected." && exit 2; sh types.sh`;
    await heal(box, { fix: { run } });
    expect(promptOf(box, 'a-2')).toMatch(/^a.ts:1:7 TS1005/m);
  });
});

test('an agent that goes in circles is stopped, however many calls it may have', async () => {
  const swap =
    'if grep -q bad a.ts; then echo good > a.ts; echo bad2 > b.ts; else echo bad1 > a.ts; echo good > b.ts; fi';
  const box = withAgents(scripted('a', swap), { ...TOOLS, 'a.ts': 'bad1\n', 'b.ts': 'good\n' });
  const { error } = await heal(box, { patience: 20 });
  expect(box.marks('calls')).toHaveLength(2);
  expect(error.message).toContain('going in circles');
});

test('a test that needs two edits gets them, and an edit that it never needed is left out', async () => {
  const agent = scripted('a', 'touch first', 'touch second');
  const both = withAgents(agent);
  await heal(both, { fix: { run: 'test -e first -a -e second' }, patience: 3 });
  expect(both.status()).toEqual(['?? first', '?? second']);
  const single = withAgents(agent);
  await heal(single, { fix: { run: 'test -e second' }, patience: 3 });
  expect(single.status()).toEqual(['?? second']);
});

test('a run that gives up offers its best attempt, and not its last', async () => {
  const agent = scripted('a', mend('bad1'), `${mend('bad2')}; printf 'bad3\\nbad4\\n' > b.ts`, 'true');
  const box = withAgents(agent, { ...TOOLS, 'a.ts': 'bad1\nbad2\n' });
  await heal(box);
  await box.call('apply');
  expect(box.status()).toEqual([' M a.ts']);
  expect(box.read('a.ts')).toBe('good\nbad2\n');
});

test('a cheat in one file does not cost the errors that were mended in another', async () => {
  const agent = scripted('a', `${mend('bad1')}; sed -i 's,bad2,// @ts-ignore,' b.ts`, mend('bad2'));
  const box = withAgents(agent, { ...TOOLS, 'a.ts': 'bad1\n', 'b.ts': 'bad2\n' });
  expect((await heal(box)).status).toBe('succeeded');
  expect(promptOf(box, 'a-2')).toContain('@ts-ignore');
});

test('a failed repair says each thing once', async () => {
  const box = withAgents(scripted('a', mend('bad1'), 'echo // >> a.ts'), {
    ...TOOLS,
    'a.ts': 'bad1\nbad2\n',
  });
  const { stdout } = await box.call(
    'run',
    box.workflow({ tasks: [{ id: 'heal', fix: TYPES, patience: 3 }] }),
  );
  const words = ['TS2301', 'a.ts:2:1 TS2302', 'mended no error', 'the last 3 calls gained nothing', 'knack '];
  expect(words.filter((word) => stdout.split(word).length !== 2)).toEqual([]);
  expect(stdout).not.toContain('rescue');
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
      { 'a.ts': 'bad1(older)\n', 'lib.ts': 'export const newer = 1;\n' },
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
