import { Sandbox } from '../../../../tools/testing/sandbox';
import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';

const FILES = { 'good.txt': 'old\n', 'bad.txt': 'old\n' };
const foreach = { files: '*.txt', verify: [{ run: 'test ${{ item }} = good.txt' }] };
const tasks = [{ id: 'each', run: 'echo new > ${{ item }}', foreach }];

test('in a copy, a failed item fails the command, and the good items are kept', async () => {
  const box = Sandbox.repository(FILES);
  const { status, text } = await box.call('run', box.workflow({ isolation: 'worktree', tasks }));
  expect(status).toBe(1);
  expect(box.status()).toEqual([' M good.txt']);
  expect(text).toMatch(/has not done 1 of 2 items[^]*Changed 1 file:[^]*Undo: knack rollback/);
});

test('a rollback takes those good items back', async () => {
  const box = Sandbox.repository(FILES);
  await box.call('run', box.workflow({ isolation: 'worktree', tasks }));
  expect((await box.call('rollback')).status).toBe(0);
  expect(box.status()).toEqual([]);
});

test('edits that need approval wait for it, and the failed item then fails the command', async () => {
  const box = Sandbox.repository(FILES);
  expect((await box.callJson('run', box.workflow({ approve: true, tasks }))).status).toBe('waiting');
  expect((await box.call('approve')).status).toBe(1);
  expect(box.status()).toEqual([' M good.txt']);
});

test('a run that died once its edits were accepted still fails when it is resumed', async () => {
  const box = Sandbox.repository(FILES);
  const { runId, folder } = await box.callJson('run', box.workflow({ tasks }));
  box.sh(`sed -i '/"run-ended"/d' ${folder}/journal.jsonl`);
  expect((await box.call('resume', runId)).status).toBe(1);
});

test.each(['none', 'worktree'])("Nx's target fails each time, with isolation: %s", async (isolation) => {
  const workflow = { isolation, tasks };
  const box = new StandInWorkspace({
    ...projects({ a: workflow, b: workflow }),
    'a/good.txt': '',
    'a/bad.txt': '',
    'b/good.txt': '',
  });
  expect((await box.runMany()).status).toBe(1);
  expect(box.status()).toEqual([' M a/good.txt', ' M b/good.txt']);
  expect((await box.runMany()).status).toBe(1);
});
