import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';
import { noted } from '../../../../tools/testing/tasks';

const appending = { tasks: [noted('echo edit >> a.txt')] };

test('"cache: true" on an editing target is refused', async () => {
  const box = new StandInWorkspace({
    ...projects({ a: appending }),
    'a/project.json': { name: 'a', targets: { 'agent-workflow': { cache: true } } },
  });
  expect(await box.runMany()).toMatchObject({
    status: 1,
    text: expect.stringContaining('Remove "cache" from this target'),
  });
  expect(box.marks()).toEqual([]);
});

test('the patch target only proposes, and knack applies its patch with the checks', async () => {
  const box = new StandInWorkspace(
    projects({ a: { ...appending, verify: [{ run: 'echo check >> $OUT/marks' }] } }),
  );
  expect(await box.passes('--targets=agent-workflow-patch')).toContain('knack apply');
  expect(box.status()).toEqual([]);
  box.sh('rm -r .git/knack');
  expect(await box.call('apply', '.knack/out/a/agent-workflow-patch/patch.json')).toMatchObject({
    status: 0,
  });
  expect(box.read('a/a.txt')).toBe('edit\n');
  expect(box.marks()).toEqual(['a', 'check', 'check']);
});

test('each project gets the inputs that it declares, and one that none declares is refused', async () => {
  const taking = { inputs: { word: null }, tasks: [noted('echo ${{ inputs.word }} > made')] };
  const box = new StandInWorkspace(projects({ a: taking, b: appending }));
  await box.passes('--input=word=a,b c');
  expect(box.read('a/made')).toBe('a,b c\n');
  expect((await box.runMany('--input=wrod=x')).text).toContain('there is no input "wrod"');
});

test('--cached-only runs nothing, and fails for what the cache lacks', async () => {
  const box = new StandInWorkspace(projects({ a: appending, b: appending }));
  await box.passes('--projects=a');
  box.reset();
  expect((await box.runMany('--cached-only')).text).toContain('agent-workflow-patch is not in the cache');
  expect(box.status()).toEqual(['?? a/a.txt']);
  expect(box.marks()).toEqual(['a']);
});

test('a read-only workflow sees the tree that was hashed, though its dependency is edited in the same command', async () => {
  const reading = { edits: false, tasks: [{ id: 'read', run: 'cat ../lib/a.txt >> $OUT/read' }] };
  const box = new StandInWorkspace({
    ...projects({ lib: appending, app: reading }, { app: ['lib'] }),
    'lib/a.txt': 'lib\n',
  });
  await box.passes();
  await box.passes('--projects=app');
  expect(box.marks('read')).toEqual(['lib', 'lib', 'edit']);
});

test("in GitHub's folded log the summary goes with the tasks, and no line of a tool is a command there", async () => {
  const box = new StandInWorkspace(
    projects({ a: { tasks: [noted('printf "%s:add-mask::x\\n#%s[stop]y\\n" : "#"; false')] } }),
  );
  box.env.GITHUB_ACTIONS = 'true';
  const { text } = await box.runMany();
  expect(text).toMatch(/: :add-mask::x\s+# #\[stop\]y/);
  expect(text).not.toMatch(/^\s*::|##\[/m);
});

test('a read-only workflow is cached with its artifacts, and a dry run of it is not', async () => {
  const box = new StandInWorkspace(
    projects({ a: { edits: false, tasks: [noted('echo found > $KNACK_ARTIFACTS/report.txt')] } }),
  );
  expect(await box.passes('--dry-run')).toContain('cache: miss');
  await box.passes();
  expect(await box.passes('--dry-run')).toContain('cache: hit');
  box.sh('rm -r .knack');
  await box.passes();
  expect(box.read('.knack/out/a/agent-workflow/artifacts/work/report.txt')).toBe('found\n');
  expect(box.marks()).toEqual(['a']);
});

test('each project of a batch has its own .env files, in a copy too', async () => {
  const flow = { tasks: [{ id: 'a', run: "echo ${{ env.URL || 'none' }} > url" }] };
  const box = new StandInWorkspace({
    ...projects({ a: flow, b: { ...flow, isolation: 'worktree' } }),
    '.gitignore': '.env\n',
    'a/.env': 'URL=one\n',
    'b/.env': 'URL=two\n',
  });
  await box.passes();
  expect(box.sh('cat a/url b/url')).toBe('one\ntwo\n');
});
