import { scripted, withAgents } from '../../../../tools/testing/agents';
import { pauseAt } from '../../../../tools/testing/sandbox';

const TYPES = `grep -noH 'bad[0-9]' *.ts | sed -E "s/(.*):(.*):bad(.)/\\1(\\2,1): error TS230\\3: Name 'x' is bad./" | grep . && exit 2; exit 0`;
const FILES = { 'types.sh': TYPES, 'a.ts': 'bad1\nplain\n', 'b.ts': 'bad2\n', 'c.ts': 'bad3\n' };
const MEND_FIRST = 'sed -i "s/bad./good$n/" $(grep -l bad *.ts | head -1)';

function flow(box, run = 'sh types.sh') {
  return box.workflow({ tasks: [{ id: 'heal', fix: { run }, patience: 1 }] });
}

/** Two of its three errors are paid for. */
async function spendBudget() {
  const box = withAgents(scripted('a', MEND_FIRST), FILES);
  const { stdout } = await box.call('run', flow(box), '--budget', 'turns=2');
  return { box, stdout };
}

describe.each(['resume', 'run'])('knack %s', (command) => {
  const goOn = (box, file = flow(box)) => box.callJson(...(command === 'run' ? ['run', file] : ['resume']));

  test.each(['SIGINT', 'SIGKILL'])('takes up the edits that were accepted before %s', async (signal) => {
    const box = withAgents(scripted('a', MEND_FIRST, MEND_FIRST, pauseAt('asked'), MEND_FIRST), FILES);
    const run = box.start(['run', flow(box)]);
    await box.marked('asked');
    await run.kill(signal);
    expect((await goOn(box)).status).toBe('succeeded');
    expect(box.marks('calls')).toHaveLength(4);
    await box.call('rollback');
    expect(box.status()).toEqual([]);
  });

  test('takes up an edit whose checks were killed', async () => {
    const box = withAgents(scripted('a', 'sed -i s/bad./good/ *.ts'), FILES);
    const file = flow(box, `grep -q good a.ts && { ${pauseAt('checking')}; }; sh types.sh`);
    const run = box.start(['run', file]);
    await box.marked('checking');
    await run.kill();
    box.go();
    expect((await goOn(box, file)).status).toBe('succeeded');
    expect(box.marks('calls')).toHaveLength(1);
  });

  test('takes up the edits that a budget has paid for', async () => {
    const { box, stdout } = await spendBudget();
    expect(stdout).toMatch(/Go on.*: knack resume/);
    expect((await goOn(box)).status).toBe('succeeded');
    expect(box.marks('calls')).toHaveLength(3);
  });
});

test('only the edits that still fit are taken up', async () => {
  const { box } = await spendBudget();
  box.write({ 'a.ts': 'bad1\ntyped\n', 'b.ts': 'by hand\n' });
  await box.call('run', flow(box));
  expect(box.read('a.ts')).toBe('good1\ntyped\n');
  expect(box.read('b.ts')).toBe('by hand\n');
});

test('a run that is stopped again still hands on what it had taken up', async () => {
  const { box } = await spendBudget();
  await box.call('run', flow(box, 'sh types.sh && false'), '--budget', 'turns=1');
  await box.call('run', flow(box));
  expect(box.marks('calls')).toHaveLength(3);
});

test('edits that the user has rejected, or has rolled back after a success, do not come back', async () => {
  const { box } = await spendBudget();
  await box.call('rollback', '--reject');
  await box.call('run', flow(box), '--no-instincts');
  expect(box.read('a.ts')).toContain('good3');
  await box.call('rollback');
  await box.call('run', flow(box), '--no-instincts');
  expect(box.read('a.ts')).toContain('good6');
});
