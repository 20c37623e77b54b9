import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { filesOf, fix, MEND_LISTED } from '../../../../tools/testing/old-method';
import { REPOSITORY } from '../../../../tools/testing/sandbox';
import { spreadDrafts } from './draft';

const OPEN_EDIT = `grep -o '^src/[a-z0-9]*.js' $OUT/a-$n | xargs sed -i "s/substr(1)/cut(1, 'EUR')/"`;
const listPlaces = (box, call) => promptOf(box, call).match(/^src\/\w+\.js:\d+/gm) ?? [];
const readInstincts = async (box) => {
  const instincts = await box.callJson('instincts', 'list');
  return instincts.map(({ file }) => box.sh(`cat ${file}`)).join('\n');
};

test('drafts are listed by rule, with the old and the new text, and stand if the reader leaves them', async () => {
  const box = withAgents(scripted('a', MEND_LISTED, 'true'), filesOf(24));
  const { status } = await fix(box);
  expect(status).toBe('succeeded');
  expect(promptOf(box, 'a-2')).toContain(
    'By the rule `substr ==> slice`:\nsrc/f10.js:1\n    - exports.a = (x10) => x10.substr(1);\n    + exports.a = (x10) => x10.slice(1);\n',
  );
  expect(listPlaces(box, 'a-2')).toHaveLength(22);
  expect(box.marks('checks')).toHaveLength(3);
  expect(await readInstincts(box)).toContain('after: slice');
});

test('one correction is kept, withdraws the rule, and has its other drafts read again', async () => {
  const box = withAgents(scripted('a', MEND_LISTED, 'sed -i s/slice/cut/ src/f7.js', 'true'), filesOf(24));
  const { status, outputs } = await fix(box);
  expect(status).toBe('succeeded');
  expect(box.read('src/f7.js')).toContain('.cut(1)');
  expect(promptOf(box, 'a-3')).toContain('which has been wrong elsewhere');
  expect(listPlaces(box, 'a-3')).toHaveLength(21);
  expect(outputs.log).toContainEqual(expect.stringContaining('withdrawn'));
  expect(await readInstincts(box)).not.toContain('```rule');
});

test.each([
  ['beside another error', 'x = z.substr(1) && odd.substr(1);', 'x = !z.slice(1) && odd.cut(1);'],
  ['in its brackets', 'x = z.substr(1) + 1 * 2;', 'x = (z.slice(1) + 1) * 2;'],
  [
    'further down in its function',
    'function f() {\n  const r = z.substr(1);\n  return r;\n}\nodd.substr(1);',
    'function f() {\n  const r = z.slice(1);\n  return !r;\n}\nodd.cut(1);',
  ],
])('a correction %s withdraws the rule', async (_, before, after) => {
  const agent = scripted('a', 'sed -i s/substr/slice/ src/f[01].js', 'cp right src/z.js', 'true');
  const box = withAgents(agent, filesOf(3, { 'src/z.js': `${before}\n`, right: `${after}\n` }));
  const { outputs } = await fix(box);
  expect(outputs.log).toContainEqual(expect.stringContaining('withdrawn'));
  expect(box.read('src/z.js')).toBe(`${after}\n`);
});

test('a draft that the reader takes out is an error again', async () => {
  const agent = scripted(
    'a',
    'sed -i s/substr/slice/ src/f[01].js',
    'sed -i s/slice/substr/ src/f3.js',
    'true',
  );
  const box = withAgents(agent, filesOf(4));
  expect((await fix(box)).status).toBe('rolled-back');
  expect(promptOf(box, 'a-3')).toMatch(/^src\/f3.js:1:\d+ TS9999/m);
});

test('a draft whose correction is refused does not stay', async () => {
  const agent = scripted(
    'a',
    'sed -i s/substr/slice/ src/f[01].js',
    "sed -i 's,.slice(1);,; // @ts-ignore,' src/f3.js",
    'true',
  );
  expect((await fix(withAgents(agent, filesOf(4)))).outputs).toMatchObject({ outcome: 'failed', unread: 1 });
});

test('a rule stays withdrawn in the run that goes on from a failed one', async () => {
  const agent = scripted('a', 'sed -i s/substr/slice/ src/f[01].js', 'sed -i s/slice/cut/ src/f3.js');
  const box = withAgents(agent, filesOf(4));
  await fix(box, { attempts: 2 });
  expect((await fix(box, { using: [] })).outputs.unread).toBeUndefined();
});

test('drafts are read again if the reader only says that each differs', async () => {
  const box = withAgents(
    scripted('a', 'sed -i s/substr/slice/ src/f[01].js', 'echo EACH DIFFERS: src/f3.js:1'),
    filesOf(4),
  );
  expect((await fix(box, { attempts: 2 })).outputs).toMatchObject({ outcome: 'failed', unread: 2 });
});

test('a change of layout is kept, and withdraws no rule', async () => {
  const box = withAgents(scripted('a', MEND_LISTED, "sed -i 's/(1);/( 1 )/' src/f7.js"), filesOf(24));
  await fix(box);
  expect(box.marks('calls')).toHaveLength(2);
  expect(box.read('src/f7.js')).toContain('( 1 )');
});

test.each([
  ['fails', 'exit 1'],
  ['declines', 'echo Decline: I cannot tell'],
])('if the reader %s, drafts are offered and not kept', async (_, reading) => {
  const box = withAgents(scripted('a', MEND_LISTED, reading), filesOf(24));
  const { status, runId, tasks } = await fix(box, { attempts: 2 });
  expect(status).toBe('rolled-back');
  expect(box.sh('git status --porcelain')).toBe('');
  expect(tasks[0].error.message).toContain('Nobody has read 22 drafted edits');
  await box.call('apply', runId);
  expect(box.sh('grep -l slice src/* | wc -l').trim()).toBe('24');
});

test('the next agent reads what the first cannot', async () => {
  const box = withAgents(
    { ...scripted('a', 'sed -i s/substr/slice/ src/f[01].js'), ...scripted('b', 'true') },
    filesOf(5),
  );
  const { status } = await fix(box, { using: ['a', 'b'], attempts: 1 });
  expect(status).toBe('succeeded');
  expect(listPlaces(box, 'b-1')).toHaveLength(3);
});

test('kept progress has no draft that nobody has read', async () => {
  const box = withAgents(scripted('a', 'sed -i s/substr/slice/ src/f[01].js'), filesOf(5));
  const { outputs } = await fix(box, { attempts: 1, keepProgress: true });
  expect(outputs).toMatchObject({ outcome: 'partial', unread: 3 });
  expect(box.sh('git status --porcelain')).toBe(' M src/f0.js\n M src/f1.js\n');
  expect(await readInstincts(box)).not.toContain('```rule');
});

test('a person reads drafts after a wait', async () => {
  const box = withAgents({ me: { type: 'person' } }, filesOf(5));
  await fix(box);
  box.sh('sed -i s/substr/slice/ src/f[01].js');
  const waiting = await box.callJson('resume');
  expect(waiting.tasks[0].question).toContain('src/f4.js:1\n    - ');
  expect((await box.call('diff', '--by-rule')).stdout).toContain('at 3 sites: substr ==> slice');
  expect((await box.callJson('resume')).status).toBe('succeeded');
});

test.each([
  ['RULE: `$A.substr($B)` -> `$A.slice($B)`', 1],
  ['RULE: substr ==> substring', 2],
])('after the answer "%s" there are %i calls', async (answer, calls) => {
  const box = withAgents(scripted('a', `${MEND_LISTED}; echo '${answer}'`, 'true'), filesOf(24));
  expect((await fix(box)).status).toBe('succeeded');
  expect(box.marks('calls')).toHaveLength(calls);
});

test('"each differs" ends the guessing, and the agent gets all the sites', async () => {
  const box = withAgents(scripted('a', `${MEND_LISTED}; echo Each differs.`), filesOf(24));
  const { outputs } = await fix(box);
  expect(outputs.causes).toMatchObject([{ mended: { agents: 24, rules: 0 } }]);
  expect(await readInstincts(box)).not.toContain('```rule');
});

test('a stored open rule makes drafts until it is approved', async () => {
  const box = withAgents(scripted('a', OPEN_EDIT), filesOf(3));
  await fix(box);
  box.reset();
  expect((await fix(box, { using: [] })).outputs).toMatchObject({ outcome: 'failed', unread: 3 });
  const [{ id }] = await box.callJson('instincts', 'list');
  await box.call('instincts', 'approve', id);
  expect((await fix(box, { using: [] })).status).toBe('succeeded');
});

test('a stored rule whose draft is corrected is not used again', async () => {
  const box = withAgents(scripted('a', OPEN_EDIT, 'sed -i s/EUR/USD/ src/*'), filesOf(3));
  await fix(box);
  box.reset();
  await fix(box);
  box.reset();
  expect((await fix(box, { using: [] })).outputs.unread).toBeUndefined();
});

test('what a run has taught goes when the user rolls it back, and what it has used needs a reader', async () => {
  const box = withAgents(scripted('a', MEND_LISTED), filesOf(3));
  await fix(box);
  await box.call('rollback');
  expect(await box.callJson('instincts', 'list')).toEqual([]);
  await fix(box);
  box.reset();
  expect((await fix(box, { using: [] })).status).toBe('succeeded');
  await box.call('rollback');
  expect((await fix(box, { using: [] })).outputs).toMatchObject({ outcome: 'failed', unread: 3 });
});

test('the type at a site decides which rule drafts there', async () => {
  const check = `for f in src/*.ts; do grep -q 'if (job.owner)' $f && echo "$f(2,7): error TS9001: Compare explicitly." && bad=1; done; exit \${bad:-0}`;
  const file = (empty) =>
    `export function isBusy(job: { owner: object | ${empty} }) {\n  if (job.owner) return true;\n}\n`;
  const empties = ['null', 'null', 'undefined', 'undefined', 'null', 'undefined', 'null | undefined'];
  const mend = `for n in 0 1 2 3; do sed -i "s/(job.owner)/(job.owner !== $(grep -oE 'null|undefined' src/f$n.ts))/" src/f$n.ts; done`;
  const box = withAgents(scripted('a', mend, "sed -i 's/(job.owner)/(job.owner != null)/' src/f6.ts"), {
    '.gitignore': 'node_modules\n',
    'tsconfig.json': { compilerOptions: { strict: true, types: [], lib: ['es5'] } },
    'check.sh': check,
    ...Object.fromEntries(empties.map((empty, index) => [`src/f${index}.ts`, file(empty)])),
  });
  box.sh(`ln -s ${REPOSITORY}/node_modules node_modules`);
  expect(
    box.json('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'sh check.sh' } }] })).status,
  ).toBe('succeeded');
  expect(box.read('src/f4.ts')).toContain('!== null)');
  expect(box.read('src/f5.ts')).toContain('!== undefined)');
  expect((await box.call('show')).stdout).toMatch(
    /abstained, as the type here is not that of the examples:\n +src\/f6.ts:2/,
  );
});

test('the drafts that stand with their sample are told apart from those that were read', async () => {
  const box = withAgents(scripted('a', MEND_LISTED, 'true'), filesOf(310));
  const { outputs } = await fix(box);
  expect(outputs.notes).toEqual([expect.stringContaining('so 8 more stand unread')]);
});

test('of thousands of drafts, the list has each folder and each shape', () => {
  const drafts = Array.from({ length: 5000 }, (_, index) => ({
    path: `lib${Math.floor(index / 100)}/f${index}.ts`,
    removed: [index === 4321 ? '!a.visible' : `a${index}.visible`],
    message: index === 1234 ? 'on type Layer' : 'on type Panel',
    rules: [],
    status: 'due',
  }));
  const due = spreadDrafts(drafts).filter(({ status }) => status === 'due');
  expect(due).toHaveLength(300);
  expect(new Set(due.map(({ path }) => path.split('/')[0])).size).toBe(50);
  expect(due).toEqual(expect.arrayContaining([drafts[4321], drafts[1234]]));
});
