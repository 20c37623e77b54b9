import { KNACK, Sandbox, until } from '../../../tools/testing/sandbox';
import { noting, THREE } from '../../../tools/testing/tasks';

test('two runs take turns, and a live one cannot be rolled back', async () => {
  const box = Sandbox.repository();
  const first = box.start(['run', box.workflow(THREE)]);
  await box.marked('paused');
  const second = box.start(['run', box.workflow({ tasks: [noting('second')] }, 'second.yaml')]);
  await until(() => second.output.text.includes('Waiting for run'));
  expect(box.json('runs').map(({ status }) => status)).toEqual(['running']);
  expect(box.knack('rollback')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is still going'),
  });
  box.go();
  expect(await Promise.all([first.closed, second.closed])).toEqual([0, 0]);
  expect(box.read('log')).toBe('a\nb\nc\nsecond\n');
});

test('a nested run does not deadlock, and falls with its parent', () => {
  const box = Sandbox.repository();
  const inner = box.workflow({ tasks: [noting('inner')] }, 'inner.yaml');
  const result = box.json(
    'run',
    box.workflow({
      tasks: [
        { id: 'a', run: `node ${KNACK} run ${inner}` },
        { id: 'b', run: 'test ! -e log' },
      ],
    }),
  );
  expect([result.status, box.has('log'), box.json('runs').length]).toEqual(['rolled-back', false, 1]);
});

test('the latest run is per worktree, and a copied repository rolls back its own files', () => {
  const box = Sandbox.repository();
  box.knack('run', box.workflow({ tasks: [noting('a')] }));
  box.sh('cp -a . ../copy; git worktree add -q ../other');
  expect(box.knackIn('../other', 'rollback').status).toBe(2);
  expect(box.knackIn('../copy', 'rollback').status).toBe(0);
  expect([box.has('log'), box.has('../copy/log')]).toEqual([true, false]);
});

test('a folder that the repository ignores is a tree of its own', () => {
  const box = Sandbox.repository({ '.gitignore': 'scratch/\n' });
  box.write({ 'scratch/log': 'mine\n' });
  box.knackIn('scratch', 'run', box.workflow({ tasks: [noting('a', 'false')] }));
  expect(box.read('scratch/log')).toBe('mine\n');
});
