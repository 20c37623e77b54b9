import { scripted, withAgents } from '../../../../tools/testing/agents';
import { MEND_SUM, SUM, TYPES } from '../../../../tools/testing/faulty-files';
import { pauseAt } from '../../../../tools/testing/sandbox';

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

test('the part of an edit whose errors are hidden at first is taken up once they show', async () => {
  const waves =
    'sh types.sh > $OUT/said || { grep -q TS2301 $OUT/said && sed -i /TS2303/d $OUT/said; cat $OUT/said; exit 2; }';
  const agent = scripted('a', MEND_FIRST, 'sed -i s/bad./good/ b.ts c.ts', MEND_FIRST);
  const box = withAgents(agent, { ...FILES, 'd.ts': 'bad4\n' });
  await box.call('run', flow(box, waves), '--budget', 'turns=2', '--no-instincts');
  await box.call('run', flow(box, waves), '--no-instincts');
  expect(box.marks('calls')).toHaveLength(3);
});

test('an edit that had mended nothing does not come back with one that had', async () => {
  const agent = scripted('a', "echo 'console.log(1);' >> sum.js", MEND_SUM, 'sed -i s/bad./good/ *.ts');
  const box = withAgents(agent, { ...FILES, ...SUM });
  const file = box.workflow({ tasks: [{ id: 'heal', fix: { run: 'node --test && sh types.sh' } }] });
  await box.call('run', file, '--budget', 'turns=2', '--no-instincts');
  expect((await box.callJson('run', file, '--no-instincts')).status).toBe('succeeded');
  expect(box.read('sum.js')).toBe(SUM['sum.js'].replace('a - b', 'a + b'));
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
