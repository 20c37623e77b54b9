import { Sandbox } from '../../../../tools/testing/sandbox';
import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';

const FILES = { 'a.txt': 'old\n', 'b.txt': 'old\n' };
const CONVERT = 'echo ${{ item }} >> $OUT/marks; echo new > ${{ item }}';
const IS_NEW = 'echo ${{ item }} >> $OUT/checks; grep -q new ${{ item }}';
const BREAK_A = { id: 'later', run: 'echo broken > a.txt' };

function each(check = IS_NEW, { run = CONVERT, writes = undefined } = {}) {
  return { id: 'each', run, foreach: { files: '*.txt', writes, verify: [{ run: check }] } };
}

test('an item that a neighbour of the last wave has broken is dropped', async () => {
  const box = Sandbox.repository(FILES);
  const run = `while [ \${{ item }} = b.txt ] && [ ! -e $OUT/checked ]; do sleep 0.02; done; ${CONVERT}`;
  const check = '[ ${{ item }} = b.txt ] || { grep -q old b.txt && touch $OUT/checked; }';
  const { status } = await box.call(
    'run',
    box.workflow({ tasks: [each(check, { run, writes: '${{ item }}' })] }),
  );
  expect(status).toBe(1);
  expect(box.status()).toEqual([' M b.txt']);
});

test("an item that another's check has broken is dropped", async () => {
  const box = Sandbox.repository(FILES);
  // The second check of b.txt makes the file, once the second check of a.txt has passed.
  const check = `if [ \${{ item }} = a.txt ]; then test ! -e made && echo >> $OUT/passes
    elif [ -e $OUT/checked ]; then while [ $(wc -l < $OUT/passes) -lt 2 ]; do sleep 0.02; done; touch made
    else touch $OUT/checked; fi`;
  const task = each(check, { writes: '${{ item }}' });
  const { tasks } = await box.callJson('run', box.workflow({ tasks: [task] }));
  expect(tasks[0].outputs.failed).toEqual(['a.txt']);
});

test('a check that writes a new report each time lets the run end', async () => {
  const box = Sandbox.repository(FILES);
  const tasks = [each('echo $$ > report'), { id: 'later', run: 'touch more' }];
  expect((await box.call('run', box.workflow({ tasks }))).status).toBe(0);
});

test.each([
  ['a later task', { tasks: [each(), BREAK_A] }],
  ['a later task in a copy', { isolation: 'worktree', tasks: [each(), BREAK_A] }],
  ["the workflow's check", { tasks: [each()], verify: [{ run: BREAK_A.run }] }],
  ['a task after its nested workflow', { tasks: [{ id: 'inner', workflow: './inner.yaml' }, BREAK_A] }],
])('the run fails if %s breaks a kept item', async (_, workflow) => {
  const box = Sandbox.repository({ ...FILES, 'inner.yaml': { tasks: [each()] }, 'flow.yaml': workflow });
  const { status, text } = await box.call('run', 'flow.yaml');
  expect(status).toBe(1);
  expect(text).toMatch(/later edits have broken 1 item that had passed\s+1 failed \(a.txt\)/);
  expect(box.status()).toEqual([]);
});

test('after that failure, only the broken item is done again', async () => {
  const box = Sandbox.repository(FILES);
  await box.call('run', box.workflow({ tasks: [each(), BREAK_A] }));
  await box.call('run', box.workflow({ tasks: [each()] }));
  expect(box.marks()).toEqual(['a.txt', 'b.txt', 'a.txt']);
  expect(box.status()).toEqual([' M a.txt', ' M b.txt']);
});

test('the checks do not run again on the tree that they passed on', async () => {
  const box = Sandbox.repository(FILES);
  await box.call('run', box.workflow({ tasks: [each(), { id: 'later', run: 'true' }] }));
  expect(box.marks('checks')).toEqual(['a.txt', 'b.txt', 'a.txt']);
});

test('edits that waited for approval are not kept if the tree now breaks an item', async () => {
  const box = Sandbox.repository(FILES);
  await box.call('run', box.workflow({ approve: true, tasks: [each('test ! -e saved')] }));
  box.write({ saved: '' });
  expect((await box.call('approve')).status).toBe(1);
  expect(box.status()).toEqual(['?? saved']);
});

test("a project's edits are left out if they break another project's item", async () => {
  const workflows = {
    a: { tasks: [each('test ! -e ../b/made')] },
    b: { tasks: [{ id: 'make', run: 'touch made' }] },
  };
  const box = new StandInWorkspace({ ...projects(workflows, { b: ['a'] }), 'a/a.txt': 'old\n' });
  expect((await box.runMany()).status).toBe(1);
  expect(box.status()).toEqual([' M a/a.txt']);
});
