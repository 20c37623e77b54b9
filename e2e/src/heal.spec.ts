import { scripted } from '../../tools/testing/agents';
import { RENAME, shop } from './rig/shop';

test('one call carries a rename through, with no workflow, no plugin and uncommitted work', () => {
  const workspace = shop();
  workspace.sh(`${RENAME}; echo '// unfinished' >> cart/index.mjs`);
  const { status, tasks } = workspace.json('heal');
  expect([status, workspace.marks('calls').length]).toEqual(['succeeded', 1]);
  expect(tasks[0].outputs.causes[0]).toMatchObject({
    projects: ['cart', 'till'],
    commit: 'Rename double to twice',
  });
  expect(workspace.read('../out/prompts')).toMatch(
    /cart\/index.mjs:1:10 TS2305[^]*- Rename double to twice[^]*\+export const twice[^]*dependencies: cart, lib, till\./,
  );
  expect(workspace.read('cart/index.mjs')).toContain('twice(3);\n// unfinished');
  expect(workspace.status()).toEqual([' M cart/index.mjs', ' M till/index.mjs']);
});

test('a bug is mended upstream of the failing tests, and an old failure is left alone', () => {
  const workspace = shop({ 'docs/index.mjs': 'export const value = 8;\n' });
  workspace.sh("sed -i 's/n \\* 2/n * 3/' lib/index.mjs; echo >> docs/index.mjs; git commit -qam Tidy");
  workspace.env.CI = 'true';
  const { status, text } = workspace.knack('heal', '--only-new', '-t', 'test');
  expect([status, workspace.marks('calls').length, workspace.status()]).toEqual([0, 1, [' M lib/index.mjs']]);
  expect(text).toMatch(/Left alone, as the base has it too: docs\/index.test.mjs.*docs has its value/);
  expect(text).toContain('undoes a change that this branch made to lib/index.mjs ("Tidy")');
  expect(workspace.read('../out/prompts')).not.toContain('docs');
});

test('an edit may not break a dependent that the branch had not affected, nor go to an unrelated project', () => {
  const mend = "sed -i 's/double(4)/double(3)/' cart/index.mjs";
  const agent = scripted(
    'a',
    "sed -i 's/n \\* 2/n + 2/' lib/index.mjs",
    `echo >> docs/index.mjs; ${mend}`,
    mend,
  );
  const workspace = shop({}, agent);
  workspace.sh("sed -i 's/double(3)/double(4)/' cart/index.mjs; git commit -qam Four");
  const { status, text } = workspace.knack('heal', '--agent=a', '--targets=test');
  expect(text).toMatch(/attempt 1: .* these came with it: till\/[^]*attempt 2: rejected: it changed docs\//);
  expect([status, workspace.status()]).toEqual([0, [' M cart/index.mjs']]);
});

test('a heal loads nothing of batch', () => {
  const workspace = shop();
  workspace.write({
    '../out/list.cjs': `process.on('exit', () => require('fs').writeFileSync(__dirname + '/loaded', Object.keys(require.cache).join('\\n')));`,
  });
  workspace.sh(`${RENAME}; node -r ../out/list.cjs node_modules/.bin/knack heal`);
  expect(workspace.read('../out/loaded')).toContain('packages/work/src/bundle.js');
  expect(workspace.read('../out/loaded')).not.toContain('packages/batch');
});

test('a heal past a limit for decisions waits for approval', () => {
  const workspace = shop();
  const config = JSON.parse(workspace.read('.knack/config.json'));
  workspace.write({
    '.knack/config.json': JSON.stringify({ ...config, decisions: { limits: { files: 1 } } }),
  });
  workspace.sh(RENAME);
  expect(workspace.json('heal').status).toBe('waiting');
});

test('bad input is refused with its cause', () => {
  const workspace = shop();
  expect(workspace.knack('heal', '--base=nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The base "nowhere" is no commit'),
  });
  expect(workspace.knack('heal', '-t', 'tset')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "test"?'),
  });
});

test('the generated workflow is a cached target, with the base in its key', () => {
  const workspace = shop();
  expect(workspace.passes('g', 'nx-knack:workflow', 'heal')).toContain('nx run heal:agent-workflow');
  workspace.sh(`git add -A; git commit -qm Heal; git branch -f main; ${RENAME}`);
  const run = (...flags) => {
    workspace.reset();
    workspace.passes('run', 'heal:agent-workflow', ...flags);
    return [workspace.json('show').projects[0].cache, workspace.status().length];
  };
  expect([run(), run(), run('--base=HEAD')]).toEqual([
    ['miss', 2],
    ['hit', 2],
    ['miss', 0],
  ]);
});

test('the gate holds an agent back while the projects that it affects fail', () => {
  const workspace = shop();
  const fire = (event) =>
    workspace.sh(
      `echo '{"hook_event_name":"${event}","session_id":"s"}' | node node_modules/nx-knack/hook.js gate claude`,
    );
  fire('UserPromptSubmit');
  workspace.sh("sed -i 's/const double/const twice/' lib/index.mjs");
  expect(JSON.parse(fire('Stop')).reason).toMatch(/affected projects fail:\ncart\/index.mjs:1:10 TS2305/);
  workspace.sh('sed -i s/double/twice/g cart/index.mjs till/index.mjs');
  expect(fire('Stop')).toBe('');
});

test('a heal is told what the branch is for, as text, and what it may keep', () => {
  const workspace = shop({}, scripted('a', "sed -i 's/, 6)/, 9)/' cart/index.test.mjs"));
  workspace.sh("sed -i 's/double(3)/double(4.5)/' cart/index.mjs; git commit -qam More");
  const intent = 'Nine, not ${{ env.HOME }} or $(id).';
  const offered = workspace.knack('heal', '--agent=a', '--targets=test', '--intent', intent);
  expect(offered.text).toMatch(/right only if you meant them:[^]*\+ .*, 9\)[^]*Accept them: knack apply/);
  expect(workspace.read('../out/a-1')).toContain(intent);

  expect(workspace.knack('heal', '--agent=a', '--targets=test', '--allow', 'expectation').status).toBe(0);
  expect(workspace.marks('calls')).toHaveLength(1);
  expect(workspace.knack('heal', '--allow', 'expectations').stderr).toContain('Did you mean "expectation"?');
});

test('a target writes its outputs anew, also those that git ignores', () => {
  const codegen = {
    command: 'mkdir -p api/gen && cp api/schema.txt api/gen/model.mjs',
    outputs: ['{projectRoot}/gen'],
  };
  const workspace = shop({
    'api/project.json': {
      name: 'api',
      targets: { codegen, test: { command: 'node --test api/index.test.mjs' } },
    },
    'api/.gitignore': 'gen\n',
    'api/schema.txt': 'export const id = 1;\n',
    'api/index.test.mjs': "import { id } from './gen/model.mjs';\n",
  });
  workspace.sh('echo >> api/schema.txt');
  expect(workspace.json('heal').tasks[0].outputs).toMatchObject({
    outcome: 'fixed',
    by: '`nx run api:codegen`',
  });
  expect(workspace.marks('calls')).toEqual([]);
});
