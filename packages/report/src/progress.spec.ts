import { scripted, withAgents } from '../../../tools/testing/agents';

/** Only the first run is slow, and gives the estimate. */
const SLOW = 'test -e $OUT/again || sleep 2';

async function showSecondRun(tasks: object[]): Promise<string> {
  const box = withAgents(scripted('a', 'echo done'), { 'a.txt': '' });
  const file = box.workflow({ tasks });
  const first = await box.call('run', file);
  expect(first).toMatchObject({ status: 0, stderr: expect.not.stringContaining(' left)') });
  box.write({ '../out/again': '' });
  return (await box.call('run', file)).stderr;
}

test('a later run shows the time that is left', async () => {
  expect(await showSecondRun([{ id: 'build', run: SLOW }])).toMatch(/start +build \(about \d+ s left\)/);
});

test.each([
  ['agent', { agent: 'Look around.' }],
  ['foreach', { foreach: { items: ['a.txt'] }, run: 'true' }],
])('there is no estimate until the %s task is done', async (_, task) => {
  const progress = await showSecondRun([
    { id: 'first', run: 'true' },
    { id: 'open', needs: ['first'], ...task },
    { id: 'build', needs: ['open'], run: SLOW },
  ]);
  expect(progress.match(/\w+(?= \(about \d+ s left\))/g)).toEqual(['build']);
});

test('there is no estimate for a fix, nor for the check that it owns', async () => {
  const progress = await showSecondRun([
    { id: 'heal', fix: { run: SLOW } },
    { id: 'edit', needs: ['heal'], run: 'echo >> a.txt' },
  ]);
  expect(progress).toMatch(/start +edit/);
  expect(progress).not.toContain(' left)');
});
