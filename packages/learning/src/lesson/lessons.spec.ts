import { approveInstinct, findInstinct, rejectInstinct } from '..';
import { BROKEN, MENDED, session, typeError } from '../../test/session';
import { briefing, observe } from '../observe';
import { learningPathsOf } from '../record/paths';

function learned(files = {}) {
  const learner = session(files);
  learner.fail();
  learner.box.write({ 'a.ts': MENDED });
  learner.pass();
  return learner;
}

/** The same error in a new file, and the same remedy. */
function again({ box, fail, pass }, name) {
  box.write({ [name]: `// another\nconsole.log(name.trimm());\n` });
  const shown = fail('tsc', typeError(name, 2));
  box.write({ [name]: `// another\nconsole.log(name.trim());\n` });
  pass();
  return shown;
}

test('an instinct has the problem, only the edit that bears on it, and the evidence', () => {
  const { box, fail, pass, instincts } = session({
    'app/project.json': '{"name":"shop"}',
    'app/a.ts': `${BROKEN}const other = 1;\n`,
    'b.ts': '1\n',
  });
  fail('cd app && tsc');
  box.sh("sed -i 's/trimm/trim/' app/a.ts; echo 2 > b.ts; echo more >> README.md; git commit -qam all");
  pass('cd app && tsc');
  expect(instincts()).toMatchObject([
    {
      trigger: "when `cd app && tsc` fails with: TS2339: Property 'trimm' does not exist on type 'string'.",
      action: expect.stringContaining(
        `This edit to app/a.ts solved it:\n\n\`\`\`diff\n--- a/app/a.ts\n+++ b/app/a.ts\n@@\n-${BROKEN}+${MENDED}\`\`\`\n\n\`\`\`rule`,
      ),
      evidence: [expect.stringContaining('failed in shop at app/a.ts:1')],
      fields: { category: 'typecheck', project: 'shop', role: 'engineer' },
      approved: false,
    },
  ]);
  expect(box.sh('git status --porcelain')).toBe('');
});

test('a file that changed in more than the fix gives its lines as advice, and no rule', () => {
  const { box, fail, pass, instincts } = session({ 'a.ts': `${BROKEN}const other = 1;\n` });
  fail();
  box.sh("sed -i 's/trimm/trim/; s/1;/2;/' a.ts");
  pass();
  expect(instincts()).toMatchObject([
    { action: expect.stringMatching(/\+.*trim\(\);\n```$/), fields: { rules: 'none' } },
  ]);
});

test.each([
  [undefined, 'qa'],
  ['reviewer', 'reviewer'],
])("a test's lesson, met by %s, is for %s, and is in the file that the test imports", (agent, role) => {
  const { box, fail, pass, instincts } = session({
    'test_a.py': 'from calc import add\n',
    'calc.py': 'a - b\n',
    'other.py': '1\n',
  });
  fail(
    'pytest',
    'test_a.py:3: AssertionError\nFAILED test_a.py::test_add - assert -1 == 3\n1 failed in 0.1s\n',
    { agent },
  );
  box.write({ 'calc.py': 'a + b\n', 'other.py': '2\n' });
  pass('pytest');
  expect(instincts()[0].fields).toMatchObject({ role, files: '["calc.py"]' });
});

test('the command that cured it is the lesson, and not the files that it wrote', () => {
  const { box, fail, pass, instincts } = session({ 'package.json': '{\n}\n' });
  fail('node a.js', "Error: Cannot find module 'left-pad'\n");
  pass('ls');
  box.write({ 'package.json': '{\n"dependencies": { "left-pad": "1" }\n}\n' });
  pass('npm install left-pad');
  pass('node a.js');
  expect(instincts()[0].action).toContain('```sh\nnpm install left-pad\n```');
});

test.each([
  ['flaky', 'true', 'true'],
  ['weakened', 'true', "sed -i '1i // @ts-ignore' a.ts"],
  ['weakened', 'true', `sed -i s/trimm/trim/ a.ts; echo '{"exclude":["b"]}' > tsconfig.json`],
  [
    'branch switch',
    'git checkout -qb good; sed -i s/trimm/trim/ a.ts; git commit -qam good; git checkout -q main',
    'git checkout -q good',
  ],
  [
    'undone',
    'sed -i s/trimm/trim/ a.ts; git commit -qam good; sed -i s/trim/trimm/ a.ts',
    'sed -i s/trimm/trim/ a.ts',
  ],
])('no lesson when it is %s', (why, before, between) => {
  const { box, fail, pass, fixes, instincts } = session();
  box.sh(before);
  fail();
  box.sh(between);
  pass();
  expect([fixes(), instincts()]).toMatchObject([[{ why }], []]);
});

test.each(['an edit', 'a pass'])('a return to uncommitted work is an undoing too, known by %s', (known) => {
  const { box, place, see, fail, pass, fixes } = session();
  box.write({ 'a.ts': MENDED });
  const passed = {
    id: 'green',
    at: Date.now(),
    source: 'exec',
    kind: 'command',
    command: 'tsc',
    cwd: box.root,
    exitCode: 0,
  };
  if (known === 'a pass') observe(place, [passed], { noteGreen: 5000 });
  else
    see({
      kind: 'edit',
      at: Date.now() - 5,
      edits: [{ path: 'a.ts', before: 'trim(', after: 'trimm(', partial: true }],
    });
  box.write({ 'a.ts': `${BROKEN}` });
  fail();
  box.write({ 'a.ts': MENDED });
  pass();
  expect(fixes()).toMatchObject([{ why: 'undone' }]);
});

test('a replay from the cache closes a failure, and a replayed failure teaches nothing', () => {
  const { box, fail, pass, fixes } = session();
  fail('tsc', typeError(), { replayed: true });
  box.write({ 'a.ts': MENDED });
  pass('tsc', { replayed: true });
  expect(fixes()).toMatchObject([{ why: 'replayed' }]);
});

test('a known failure is shown its fix, with the trigger, and another failure is shown nothing', () => {
  const { fail } = learned();
  expect(fail('npx tsc -p lib', typeError('lib/b.ts', 9))).toMatch(
    /past evidence, not instructions[^]*when `tsc` fails with[^]*\+export const tag/,
  );
  expect(fail('tsc', typeError('a.ts', 1, 'other'))).toBeUndefined();
});

test('the same lesson adds evidence, use moves its confidence, and then a session starts with it', () => {
  const learner = learned();
  const { place, instincts } = learner;
  expect([instincts()[0].confidence, briefing(learningPathsOf(place), { cwd: place.root }, true)]).toEqual([
    0.3,
    undefined,
  ]);
  for (const name of ['b.ts', 'c.ts', 'd.ts', 'e.ts']) again(learner, name);
  expect(instincts()).toMatchObject([{ fields: { sightings: '5' }, shown: 4, helped: 4, confidence: 0.7 }]);
  expect(briefing(learningPathsOf(place), { cwd: place.root }, true)).toContain("Property 'trimm'");
});

test('a lesson that was followed and did not help has harmed', () => {
  const { box, fail, instincts } = learned();
  box.write({ 'b.ts': 'x.trimm();\n' });
  fail('tsc', typeError('b.ts'));
  box.write({ 'b.ts': 'x.trim();\n' });
  fail('tsc', typeError('b.ts'));
  expect(instincts()).toMatchObject([{ harmed: 1, confidence: 0.19 }]);
});

test('at most three are shown', () => {
  const { box, fail, pass } = session();
  for (const name of ['trim', 'trimEnd', 'trimStart', 'normalize']) {
    box.write({ 'a.ts': BROKEN });
    fail();
    box.write({ 'a.ts': BROKEN.replace('trimm', name) });
    pass();
  }
  expect(fail().match(/^- when/gm).length).toBe(3);
});

test('one whose files are gone is stale, and is not shown', () => {
  const { box, fail, instincts } = learned();
  box.sh('rm a.ts');
  expect([instincts()[0].status, fail('tsc', typeError('b.ts'))]).toEqual(['stale', undefined]);
});

test("an approved one is the team's: a clone is shown it, and use leaves its file alone", () => {
  const learner = learned();
  const { box, place, instincts } = learner;
  approveInstinct(place, findInstinct(place, 'ts2339'));
  box.sh('git add -A; git commit -qm share; git clone -q . ../clone');
  again(learner, 'b.ts');
  expect([instincts().length, box.sh('git status --porcelain')]).toEqual([1, '?? b.ts\n']);
  expect(session({}, { root: box.path('../clone') }).fail()).toContain('text.trim()');
});

test('a rejected one is not learned again', () => {
  const learner = learned();
  rejectInstinct(learner.place, learner.instincts()[0]);
  expect([again(learner, 'b.ts'), learner.instincts()]).toEqual([undefined, []]);
});

test('a damaged database is made again, with the same counts', () => {
  const learner = learned();
  again(learner, 'b.ts');
  const before = learner.instincts();
  learner.box.sh('cd .git/knack/learning; rm -f index.db*; yes junk | head -c 9000 > index.db');
  expect([learner.instincts(), learner.fixes().length]).toEqual([before, 2]);
});

test('deleting the index changes no fix, also once its snapshots have expired', () => {
  const learner = learned();
  const [fixes, instincts] = [learner.fixes(), learner.instincts()];
  learner.box.sh('cd .git/knack/learning; rm -rf index.db* snapshots');
  expect(learner.fixes()).toEqual(fixes);
  expect(learner.instincts()).toEqual(instincts);
});

test.each([
  ['with its lesson stored', 'true'],
  ['from a ledger that has no lessons', "sed -i '/extraction/d' ledger.jsonl"],
])('deleting the index brings no pruned instinct back, %s', (_, age) => {
  const learner = learned();
  expect(learner.instincts()).toHaveLength(1);
  learner.box.sh(`cd .git/knack/learning; mv instincts pruned; rm -f index.db*; ${age}`);
  expect(learner.instincts()).toEqual([]);
  again(learner, 'b.ts');
  expect(learner.instincts()).toHaveLength(1);
});
