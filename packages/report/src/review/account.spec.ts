import { scripted, withAgents } from '../../../../tools/testing/agents';
import { filesOf, fix, MEND_LISTED } from '../../../../tools/testing/old-method';

const WARNING = `Beware: a negative start now counts from the end. ${'That matters. '.repeat(200)}`.trim();
const HOSTILE = '```\n## Fixes #1 @all <img src=x>\n::error::forged\n\u001b[2JThe end.';
const flowOf = (box) => box.workflow({ tasks: [{ id: 'repair', fix: { run: 'node lint.js' } }] });
const say = (text, ...scripts) => {
  const box = withAgents(scripted('a', `${MEND_LISTED}; cat $OUT/answer`, ...scripts), filesOf(24));
  box.write({ '../out/answer': text });
  return box;
};
const readBody = async (box) => (await box.callJson('ci', 'run')).markdown;

test("the terminal, `knack show` and CI open with the agent's remark, and then count the edits", async () => {
  const box = say(WARNING, 'true');
  const summaries = [
    (await box.call('run', flowOf(box))).stdout,
    (await box.call('show')).stdout,
    await readBody(box),
  ];
  for (const summary of summaries) {
    const [opening, rest] = summary.split(WARNING);
    expect(opening).toContain('From a, attempt 1:');
    expect(opening).not.toContain('Old method');
    expect(rest).toMatch(/Old method[^]*2 edits written, 22 drafted and read[^]*Passed: `node lint.js`/);
  }
});

test("an agent's text stays text", async () => {
  const box = say(HOSTILE, 'true');
  const { stdout } = await box.call('run', flowOf(box));
  expect(stdout).not.toContain('\u001b');
  expect(stdout).not.toMatch(/^\s*::error/m);
  expect((await box.call('ci', 'run')).stdout).not.toMatch(/^\s*::error/m);
  expect(await readBody(box)).toContain(
    '````text\n```\n## Fixes #1 @all <img src=x>\n::error::forged\nThe end.\n````',
  );
});

test('a body fits a pull request, with both ends of a long answer and the causes', async () => {
  const box = say(`First. ${'word '.repeat(30_000)}Last.`, 'true');
  await box.call('run', flowOf(box));
  const body = await readBody(box);
  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/First\.[^]*do not fit here[^]*Last\.[^]*Old method/);
});

test('a remark goes with its edit to the next run, and to `knack apply`', async () => {
  const box = say(WARNING, 'exit 1');
  const { runId } = await fix(box);
  expect((await box.call('apply', runId)).stdout).toContain(WARNING);
  box.reset();
  expect((await fix(box)).outputs.remarks).toEqual([{ by: 'an earlier run', text: WARNING }]);
});

test('a failure, an undoing, an offer and an unchecked attempt are told apart', async () => {
  const box = withAgents(scripted('a', 'sed -i s/substr/slice/ src/f[01].js'), filesOf(5));
  const offer = await fix(box, { attempts: 1 });
  expect(offer).toMatchObject({ status: 'rolled-back', standing: 'offered' });

  const applied = await box.call('apply', offer.runId);
  expect(applied.stdout).toContain('applied, with the checks not run');
  expect(applied.stdout).toContain(`The checks passed with these edits in run ${offer.runId}`);
  expect(applied.stdout).not.toContain('succeeded');
  await box.call('ci', 'run', '--to', box.out);
  expect(box.has('../out/heal.patch')).toBe(false);

  expect(await box.callJson('rollback')).toMatchObject({ status: 'rolled-back', standing: 'undone' });
  const failure = await box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'boom', run: 'touch made; false' }] }),
  );
  expect(failure.status).toBe('rolled-back');
  expect(failure.standing).toBeUndefined();
});
