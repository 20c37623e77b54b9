import { Sandbox } from '../../../../tools/testing/sandbox';

const AGENT = `const prompt = fs.readFileSync(0, 'utf8'); fs.appendFileSync(process.env.OUT + '/marks', process.argv[2] + ': ' + prompt + '\\n');
  if (prompt.includes('edit')) fs.writeFileSync('by-agent', process.cwd()); console.log('An answer.'); process.exitCode = +prompt.includes('fail');`;
const WITH_AGENTS = {
  'tools/agent.cjs': `const fs = require('fs'); ${AGENT}`,
  'app/file': '',
  '.knack/config.json': JSON.stringify({
    agents: Object.fromEntries(
      ['one', 'two'].map((name) => [name, { type: 'command', command: ['node', 'tools/agent.cjs', name] }]),
    ),
    defaultAgent: 'one',
  }),
};

test('gets its prompt on stdin, scrubbed, starts in the current folder, and its answer is an output', async () => {
  const box = Sandbox.repository(WITH_AGENTS);
  box.env.API_KEY = ['not', 'for', 'models', '123'].join('-');
  const tasks = [
    { id: 'a', agent: 'Please edit $(x) with ${{ env.API_KEY }}' },
    { id: 'b', run: 'echo ${{ tasks.a.outputs.answer }} > said' },
  ];
  expect((await box.callIn('app', 'run', box.workflow({ tasks }))).status).toBe(0);
  expect(box.marks()).toEqual([expect.stringMatching(/^one: Please edit \$\(x\) with \S+$/)]);
  expect(box.marks()[0]).not.toContain(box.env.API_KEY);
  expect([box.read('app/by-agent'), box.read('app/said')]).toEqual([box.path('app'), 'An answer.\n']);
});

test('is chosen by --agent, and loses its edits if it fails', async () => {
  const box = Sandbox.repository(WITH_AGENTS);
  const file = box.workflow({ tasks: [{ id: 'a', agent: 'edit, then fail', using: 'one' }] });
  expect((await box.callJson('run', file, '--agent=two')).status).toBe('rolled-back');
  expect([box.marks(), box.has('by-agent')]).toEqual([['two: edit, then fail'], false]);
  expect(await box.call('run', file, '--agent=twoo')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "two"?'),
  });
});

test('is not called while a check is failing already, unless the check allows that', async () => {
  const box = Sandbox.repository(WITH_AGENTS);
  const flow = (check) =>
    box.workflow({ tasks: [{ id: 'a', agent: 'edit' }], verify: [{ run: 'test -e by-agent', ...check }] });
  expect((await box.callJson('run', flow())).error.message).toContain(
    'was already failing before the run, so no agent was called',
  );
  expect(box.marks()).toEqual([]);
  expect((await box.callJson('run', flow({ before: 'any' }))).status).toBe('succeeded');
});
