import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

const FILES = { 'a.txt': 'old\n', 'b.txt': 'old\nbad\n', 'c.txt': 'old\n', 'd.txt': 'old\nbad\n' };
const CONVERT = 'echo ${{ item }} >> $OUT/marks; sed -i s/old/new/ ${{ item }}';
const IS_GOOD = { run: '! grep -q bad ${{ item }} || { echo "Error: ${{ item }} is bad"; exit 1; }' };
const OWN = { writes: '${{ item }}' };

function flowOf(box, foreach, task = {}, rest = {}) {
  return box.workflow({
    tasks: [{ id: 'each', ...(!task.agent && !task.fix && { run: CONVERT }), foreach, ...task }],
    ...rest,
  });
}

test.each([{}, OWN])(
  'each item is kept or dropped by itself, and a second run does what is left: %j',
  async (more) => {
    const box = Sandbox.repository(FILES);
    const flow = flowOf(box, { files: '*.txt', verify: [IS_GOOD], ...more });
    const { status, text } = await box.call('run', flow);
    expect([status, box.status()]).toEqual([1, [' M a.txt', ' M c.txt']]);
    expect(text).toMatch(/each: 2 done, 2 failed, 0 left\n.*2 failed \(b.txt, d.txt\): .*b.txt is bad/);
    expect(text).toContain('has not done 2 of 4 items');

    box.sh('sed -i /bad/d b.txt d.txt; rm $OUT/marks');
    expect((await box.call('run', flow)).status).toBe(0);
    expect(box.marks().sort()).toEqual(['b.txt', 'd.txt']);
  },
);

test('what a later task does to the files does not make their items due again, and a rollback does', async () => {
  const box = Sandbox.repository(FILES);
  const tasks = [
    { id: 'each', run: CONVERT, foreach: { files: ['a.txt', 'c.txt'] } },
    { id: 'format', run: 'sed -i s/new/NEW/ *.txt' },
  ];
  const flow = box.workflow({ tasks });
  const { runId } = await box.callJson('run', flow);
  await box.call('run', flow);
  expect(box.marks()).toHaveLength(2);
  await box.call('rollback', runId);
  await box.call('run', flow);
  expect(box.marks()).toHaveLength(4);
});

test.each(['SIGKILL', 'SIGINT'])('after %s, no finished item is repeated', async (signal) => {
  const box = Sandbox.repository(FILES);
  const flow = flowOf(
    box,
    { files: '*.txt' },
    { run: `${CONVERT}; if [ \${{ item }} = c.txt ]; then ${pauseAt('paused')}; fi` },
  );
  const run = box.start(['run', flow]);
  await box.marked('paused');
  await run.kill(signal);
  box.go();
  expect((await box.call(...(signal === 'SIGKILL' ? ['resume'] : ['run', flow]))).status).toBe(0);
  expect(box.marks()).toEqual(['a.txt', 'b.txt', 'c.txt', 'c.txt', 'd.txt']);
  expect(box.sh('cat *.txt')).not.toContain('old');
});

test('items run side by side only where their writes cannot collide', async () => {
  const box = Sandbox.repository(FILES);
  const meet = 'echo ${{ item }} >> $OUT/marks; while [ $(wc -l < $OUT/marks) -lt 4 ]; do sleep 0.02; done';
  expect((await box.call('run', flowOf(box, { files: '*.txt', ...OWN }, { run: meet }))).status).toBe(0);

  const alone = 'mkdir $OUT/lock && echo ${{ item }} >> index && sleep 0.05 && rmdir $OUT/lock';
  await box.call('run', flowOf(box, { items: [1, 2, 3], writes: 'index' }, { run: alone }));
  expect(box.read('index')).toBe('1\n2\n3\n');
});

test('an item that leaves its writes is dropped, and its neighbours are kept', async () => {
  const box = Sandbox.repository(FILES);
  const run = `${CONVERT}; if [ \${{ item }} = b.txt ]; then echo more >> README.md; fi`;
  const { text } = await box.call('run', flowOf(box, { files: '*.txt', ...OWN }, { run }));
  expect(box.status()).toEqual([' M a.txt', ' M c.txt', ' M d.txt']);
  expect(text).toContain('1 failed (b.txt): it changed README.md, outside its "writes"');
});

test("an item is not dropped for its neighbour's fault", async () => {
  const box = Sandbox.repository(FILES);
  const run = 'if [ ${{ item }} = b.txt ]; then echo broken; else sleep 0.2; echo new; fi > ${{ item }}';
  await box.call(
    'run',
    flowOf(box, { files: '*.txt', ...OWN, verify: [{ run: '! grep broken *.txt' }] }, { run }),
  );
  expect(box.status()).toEqual([' M a.txt', ' M c.txt', ' M d.txt']);
});

test('an item whose checks a later one has broken is dropped', async () => {
  const box = Sandbox.repository();
  const verify = [{ run: 'test ${{ item }} = two || test ! -e two' }];
  const { tasks } = await box.callJson(
    'run',
    flowOf(box, { items: ['one', 'two'], verify }, { run: 'touch ${{ item }}' }),
  );
  expect([tasks[0].outputs.failed, box.status()]).toEqual([['one'], ['?? two']]);
});

test("an earlier task's output is a list, and an item stays text", async () => {
  const box = Sandbox.repository({ '-rf.txt': '' });
  box.write({ '../out/list': 'a b\r\n\n$(touch hacked); "x"\na b\n' });
  const say = "printf '%s\\n' ${{ item }} >> $OUT/marks";
  const tasks = [
    { id: 'list', run: 'cat $OUT/list' },
    { id: 'lines', run: say, foreach: { items: '${{ tasks.list.outputs.stdout }}' } },
    { id: 'json', run: say, if: "item != 'skip'", foreach: { items: '["x", "skip", 3]' } },
    { id: 'files', run: say, foreach: { files: '*.txt' } },
  ];
  await box.call('run', box.workflow({ tasks }));
  expect([box.marks(), box.status()]).toEqual([['a b', '$(touch hacked); "x"', 'x', '3', './-rf.txt'], []]);
});

test('the changed files are a list', async () => {
  const box = Sandbox.repository(FILES);
  box.sh('git checkout -qb work; echo >> c.txt; git rm -q d.txt; git commit -qam more; touch e.txt f.md');
  await box.call('run', flowOf(box, { changed: '*.txt' }));
  expect(box.marks()).toEqual(['c.txt', 'e.txt']);
});

test('all items share one budget, and what it leaves undone is left', async () => {
  const box = withAgents(scripted('a', 'sed -i s/old/new/ $(grep -o "[a-d].txt" $OUT/a-$n)'), FILES);
  const task = { agent: 'Convert ${{ item }}', budget: { turns: 2 } };
  const { tasks } = await box.callJson('run', flowOf(box, { files: '*.txt' }, task));
  expect(promptOf(box, 'a-2')).toContain('Convert b.txt');
  expect(tasks[0].outputs).toMatchObject({ done: ['a.txt', 'b.txt'], failed: [], left: ['c.txt', 'd.txt'] });
  expect(box.status()).toHaveLength(2);
});

test('a repair runs for each item, with checks that name it', async () => {
  const box = withAgents(scripted('a', 'sed -i /bad/d b.txt', 'true'), FILES);
  const { tasks } = await box.callJson(
    'run',
    flowOf(box, { files: '*.txt' }, { fix: IS_GOOD, attempts: 1 }, {}),
    '--no-instincts',
  );
  expect([tasks[0].outputs.failed, box.status()]).toEqual([['d.txt'], [' M b.txt']]);
});

test("the timeout and the retries are each item's", async () => {
  const box = Sandbox.repository();
  const run = 'echo ${{ item }} >> $OUT/marks; sleep ${{ item }}';
  const { text } = await box.call(
    'run',
    flowOf(box, { items: [30, 0] }, { run, timeout: '500ms', retry: 1 }),
  );
  expect(box.marks()).toEqual(['30', '30', '0']);
  expect(text).toContain('1 failed (30): timed out after 500ms');
});

test.each([
  [{ run: 'echo ${{ item }}' }, '"item" exists only in a task with "foreach"'],
  [{ run: 'true', foreach: { files: '*', items: [] } }, 'exactly one of "files", "changed" and "items"'],
  [{ approve: 'Go?', foreach: { items: [1] } }, '"approve" cannot run for each item'],
  [
    { run: 'true', foreach: { items: Array.from({ length: 10_001 }, (_, at) => at).join('\n') } },
    '10,001 items, and may have 10,000',
  ],
])('bad input is refused with its cause: %#', async (task, message) => {
  const box = Sandbox.repository();
  expect((await box.call('run', box.workflow({ tasks: [{ id: 'each', ...task }] }))).text).toContain(message);
});
