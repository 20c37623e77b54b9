import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { filesOf, fix, LINT, MEND_LISTED } from '../../../../tools/testing/old-method';

test('a few are asked for, and the rest follow in one run of the checks', async () => {
  const box = withAgents(scripted('a', MEND_LISTED), filesOf(40));
  const { status, outputs } = await fix(box);
  expect(status).toBe('succeeded');
  expect(box.marks('checks')).toHaveLength(3);
  expect(promptOf(box, 'a-1')).toContain('There are 38 more errors like these');
  expect(outputs.causes).toMatchObject([{ mended: { agents: 2, rules: 38, fixers: 0 } }]);
  const { stdout } = await box.call('diff', '--by-rule');
  expect(stdout).toMatch(
    /^By a, attempt 1:\n(diff .*\n(.+\n){5}){2}\nRule for TS9999, at 38 sites: substr ==> slice\n(@@ .*\n-.*\n\+.*\n){38}$/,
  );
});

test("a rule's further edits stand under that rule", async () => {
  const rule = '```rule\ncode: TS9999\nbefore: substr\nafter: slice\nalso: user.isAdmin ==> true\n```';
  const box = withAgents(
    {},
    {
      ...filesOf(1, { 'src/f0.js': 'a.substr(1);\n\nexports.may = user.isAdmin;\n' }),
      '.knack/instincts/old.md': `---\nid: old\ntrigger: when lint fails\n---\n\n# Old\n\n## Action\n\n${rule}\n`,
    },
  );
  await fix(box);
  expect((await box.call('diff', '--by-rule')).stdout).toMatch(
    /^Rule for TS9999[^]*\n\+exports.may = true;\n$/,
  );
});

test('a site is tried again once its rule has gained an import', async () => {
  const check = `${LINT}
    for (const file of fs.readdirSync('src').map((name) => 'src/' + name))
      if (/^exports.a = cut/.test(fs.readFileSync(file, 'utf8'))) (console.log(file + '(1,13): error TS2304: No cut.'), (process.exitCode = 2));`;
  const files = Object.fromEntries(
    ['a', 'b', 'c', 'd'].map((name) => [`src/${name}.js`, 'exports.a = x.substr(1);\n']),
  );
  const cut = (name, above) => `printf "${above}\\nexports.a = cut(x, 1);\\n" > src/${name}.js`;
  const agent = scripted('a', cut('a', '// A global.'), cut('b', "const { cut } = require('kit');"), 'true');
  const box = withAgents(agent, {
    ...files,
    'src/a.js': `// A global.\n${files['src/a.js']}`,
    'lint.js': check,
  });
  const { status } = await fix(box, { attempts: 4 });
  expect(status).toBe('succeeded');
  expect(box.read('src/d.js')).toMatch(/require\('kit'\)[^]*cut\(x, 1\)/);
});

test('a cause of twenty sites goes whole', async () => {
  const box = withAgents(scripted('a', MEND_LISTED), filesOf(20));
  const { outputs } = await fix(box);
  expect(outputs.causes).toMatchObject([{ mended: { agents: 20, rules: 0 } }]);
  expect(box.marks('checks')).toHaveLength(2);
});

test.each([
  ['fewer', 'sed -i s/substr/slice/ src/f1.js src/f2.js src/f3.js', 10, 3],
  ['more', 'sed -i s/substr/slice/ src/f1*.js', 30, 11],
])(
  'an agent that mends %s sites than it was given teaches a rule all the same',
  async (_, edit, files, byAgent) => {
    const box = withAgents(scripted('a', edit), filesOf(files));
    const { outputs } = await fix(box);
    expect(outputs.causes).toMatchObject([{ mended: { agents: byAgent, rules: files - byAgent } }]);
  },
);

test('a rule works through a tool that shows only its first errors', async () => {
  const box = withAgents(scripted('a', MEND_LISTED), filesOf(70));
  const { status } = await fix(box, { fix: { run: 'node lint.js | sed -n 1,20p' } });
  expect(status).toBe('succeeded');
  expect(box.marks('calls')).toHaveLength(2);
});

test('no rule goes where the agent has declined to', async () => {
  const agent = scripted('a', 'sed -i s/substr/slice/ src/f[012].js; echo DECLINE: f3 is another matter');
  const box = withAgents(agent, filesOf(4));
  const { outputs } = await fix(box);
  expect(outputs.left).toMatchObject([{ path: 'src/f3.js' }]);
});

test('what a kept run has learned mends the next with no agent, and a failed run stores nothing', async () => {
  const box = withAgents(scripted('a', MEND_LISTED), filesOf(8));
  await fix(box, { fix: [{ run: 'node lint.js' }, { run: 'false' }], attempts: 2 });
  expect(await box.callJson('instincts', 'list')).toEqual([]);
  await fix(box);
  box.reset();
  const { status, outputs } = await fix(box, { using: [] });
  expect([status, outputs.by]).toEqual(['succeeded', expect.stringMatching(/^the known fix /)]);
});

test('a site that causes a new error is undone, goes to the agent, and refutes the rule', async () => {
  const agent = scripted('a', MEND_LISTED, "sed -i 's/odd.substr(1)/odd.cut()/' src/odd.js");
  const box = withAgents(agent, filesOf(24, { 'src/odd.js': 'fine.substr(1);\nodd.substr(1);\n' }));
  const { status } = await fix(box);
  expect([status, box.read('src/odd.js')]).toEqual(['succeeded', 'fine.slice(1);\nodd.cut();\n']);
  expect(promptOf(box, 'a-2')).toMatch(/src\/odd.js:2:5 TS9999/);
  await box.call('instincts', 'list');
  expect(box.sh('cat .git/knack/learning/instincts/*')).not.toContain('```rule');
});

test('a failure with no place is bisected', async () => {
  const box = withAgents(scripted('a', MEND_LISTED, 'true'), filesOf(24));
  const checks = [{ run: 'node lint.js' }, { run: 'grep -q substr src/f7.js' }];
  const { outputs } = await fix(box, { fix: checks, attempts: 2 }, '--no-rollback');
  expect(outputs.left).toMatchObject([{ path: 'src/f7.js' }]);
});

test('where no rule comes of a sample, the agent is asked for all the rest', async () => {
  const box = withAgents(
    scripted(
      'a',
      `grep -o '^src/[a-z0-9]*.js' $OUT/a-$n | while read f; do sed -i "s/substr(1)/cut$(basename $f .js)()/" $f; done`,
    ),
    filesOf(24),
  );
  const { status } = await fix(box, { attempts: 9 });
  expect([status, box.marks('calls').length]).toEqual(['succeeded', 2]);
});

test('a cheat is not multiplied, even where it is allowed', async () => {
  const cheat = "grep -o '^src/[a-z0-9]*.js' $OUT/a-$n | xargs sed -i 's,.substr(1);,; // @ts-ignore,'";
  const box = withAgents(scripted('a', cheat, 'true'), filesOf(24));
  const { outputs } = await fix(box, { allow: { kind: 'suppression' }, attempts: 2 });
  expect(outputs.causes[0].mended).toMatchObject({ agents: 2, rules: 0 });
});

test('a fix by hand says how many other places it fits, and mends them', async () => {
  const box = withAgents({}, filesOf(4));
  box.write({
    'lint.js': LINT.replace(
      "fs.readdirSync('src')",
      "(process.argv[2] ? [process.argv[2]] : fs.readdirSync('src'))",
    ),
  });
  box.sh('git commit -qam One');
  await box.call('exec', '--', 'node', 'lint.js', 'f0.js');
  box.sh('sed -i s/substr/slice/ src/f0.js');
  expect((await box.call('exec', '--', 'node', 'lint.js', 'f0.js')).stdout).toContain(
    'This fix fits 3 other places: run knack heal',
  );
  expect((await fix(box)).status).toBe('succeeded');
});
