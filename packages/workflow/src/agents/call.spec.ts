import { serveModel } from '../../../../tools/testing/model-server';
import { pauseAt } from '../../../../tools/testing/sandbox';
import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';

const KEY = ['not', 'a', 'real', 'one'].join('-');
const asks = (count, more = {}) =>
  Array.from({ length: count }, (_, index) => ({ id: `t${index}`, agent: 'Go.', ...more }));
const model = (url, more = {}) => ({
  m: { type: 'openai-compatible', baseUrl: `${url}/v1`, model: 'small', ...more },
});

describe('a structured answer', () => {
  const schema = { type: 'object', properties: { risk: { enum: ['low', 'high'] } }, required: ['risk'] };
  const tasks = [
    { id: 'a', agent: 'Rate it.', schema },
    { id: 'b', run: 'echo ${{ tasks.a.outputs.risk }} >> $OUT/marks' },
  ];

  test('is found among words, and becomes outputs', async () => {
    const box = withAgents(scripted('a', `printf 'Well:\\n\`\`\`json\\n{"risk": "low"}\\n\`\`\`\\nBye {}'`));
    await box.call('run', box.workflow({ tasks }));
    expect([box.marks(), box.marks('calls'), promptOf(box, 'a-1')]).toEqual([
      ['low'],
      ['a'],
      expect.stringContaining('"required":["risk"]'),
    ]);
  });

  test('is handed back once with its faults', async () => {
    const box = withAgents(scripted('a', `echo '{"risk": "some"}'`, `echo '{"risk": "high"}'`, 'echo Done.'));
    await box.call('run', box.workflow({ tasks }));
    expect([box.marks(), promptOf(box, 'a-2')]).toEqual([
      ['high'],
      expect.stringContaining('/risk must be equal to one of'),
    ]);
    expect((await box.callJson('run', box.workflow({ tasks }))).error.message).toContain(
      'also at the second try: it holds no JSON',
    );
    expect(box.marks('calls').length).toBe(4);
  });

  test('can come from a person', async () => {
    const box = withAgents({ me: { type: 'person' } });
    expect(await box.call('run', box.workflow({ tasks }))).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('> Rate it.'),
    });
    expect([
      (await box.call('resume')).status,
      (await box.call('resume', '--answer', '{"risk":"low"}')).status,
    ]).toEqual([3, 0]);
    expect(box.marks()).toEqual(['low']);
  });

  test('needs a valid schema', async () => {
    const box = withAgents(scripted('a', 'true'));
    const { status, stderr } = await box.call(
      'run',
      box.workflow({ tasks: [{ ...tasks[0], schema: { requierd: ['risk'] } }] }),
    );
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/flow.yaml:1: .*unknown keyword: "requierd"/),
    ]);
  });
});

describe('a budget', () => {
  test.each([
    ["the workflow's", { budget: { turns: 2 } }, {}, []],
    ["the whole run's", {}, { budget: { turns: 2 } }, []],
    ["the whole run's", {}, { budget: { turns: 9 } }, ['--budget=turns=2']],
  ])('stops the agents: %s %j %j %j', async (whose, workflow, config, flags) => {
    const box = withAgents(scripted('a', 'echo x >> edited'), {}, config);
    const { error, spent } = await box.callJson(
      'run',
      box.workflow({ tasks: asks(3), ...workflow }),
      ...flags,
    );
    expect([error.message, spent.turns, box.has('edited')]).toEqual([
      expect.stringContaining(`${whose} budget of 2 turns is used up`),
      2,
      false,
    ]);
  });

  test("of a task covers all its attempts, and one of time ends the agent's process", async () => {
    const box = withAgents(scripted('a', 'true', 'true', 'sleep 600'));
    await box.call(
      'run',
      box.workflow({ tasks: [{ id: 'a', fix: { run: 'false' }, attempts: 9, budget: { turns: 2 } }] }),
    );
    expect(box.marks('calls').length).toBe(2);
    const { error } = await box.callJson(
      'run',
      box.workflow({ tasks: asks(1, { budget: { time: '200ms' } }) }),
    );
    expect(error.message).toContain("the task's budget of 0.2 s is used up");
  });

  test('survives a kill and a resume', async () => {
    const box = withAgents(scripted('a', 'true', pauseAt('paused')));
    const run = box.start(['run', box.workflow({ tasks: asks(2) }), '--budget=turns=2']);
    await box.marked('paused');
    await run.kill();
    expect([(await box.callJson('resume')).error.message, box.marks('calls').length]).toEqual([
      expect.stringContaining('used up'),
      2,
    ]);
  });

  test('in dollars stops a model, and the summary has what was spent and how', async () => {
    const { url, requests } = await serveModel([{ call: ['list', {}] }]);
    const box = withAgents(model(url, { price: { input: 1000, output: 0 }, temperature: 0, seed: 7 }));
    const { text } = await box.call('run', box.workflow({ tasks: asks(1), budget: { usd: 0.25 } }));
    expect([requests.length, text]).toEqual([
      3,
      expect.stringMatching(/Spent: \$0.30, 330 tokens, 3 turns, .* \(m, small, temperature 0, seed 7\)/),
    ]);
  });

  test('says so when it cannot hold, and an unknown cost is not zero', async () => {
    const box = withAgents(scripted('a', 'true'));
    const { stdout } = await box.call('run', box.workflow({ tasks: asks(1), budget: { usd: 1 } }));
    expect(stdout).toMatch(/Spent: cost unknown, tokens unknown, 1 turn[^]*no budget in dollars can hold it/);
    expect((await box.callJson('show')).spent).not.toHaveProperty('usd');
  });

  test('that also limits turns and time holds any agent, and needs no warning', async () => {
    const box = withAgents(scripted('a', 'true'));
    const budget = { usd: 1, turns: 5, time: '1m' };
    const { stdout } = await box.call('run', box.workflow({ tasks: asks(1), budget }));
    expect(stdout).not.toContain('no budget in dollars');
  });

  test.each([
    [{ price: { input: 1, output: 5 } }, { tokens: 100_000 }, undefined, '$1.00, 200,000 tokens'],
    [
      { price: { input: 1, output: 5 } },
      { tokens: 100_000 },
      { usd: 0.5, time: '20m' },
      '$0.50, 200,000 tokens, 20 min',
    ],
    [{ price: { input: 1, output: 5 } }, undefined, undefined, 'no limit in dollars'],
    [{}, { turns: 5 }, { usd: 2 }, '10 turns; the cost is unknown'],
  ])('gives a dry run the most it could cost: %j %j %j', async (settings, each, budget, words) => {
    const box = withAgents(model('http://127.0.0.1:1', settings));
    expect(
      (await box.call('run', box.workflow({ tasks: asks(2, { budget: each }), budget }), '--dry-run')).stdout,
    ).toContain(`at most: ${words}`);
  });

  test('on the command line is checked', async () => {
    const box = withAgents(scripted('a', 'true'));
    expect(await box.call('run', box.workflow({ tasks: asks(1) }), '--budget=token=5')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "tokens"?'),
    });
  });
});

test("a model's key reaches no command that it triggers, and no stored file", async () => {
  const turns = [
    { call: ['run', { name: 'checks' }] },
    { call: ['run', { name: 'look' }] },
    { text: `It is ${KEY}.` },
  ];
  const { url, requests } = await serveModel(turns);
  const look = 'echo "key: ${MODEL_LOGIN:-none}" | tee -a $OUT/marks';
  const box = withAgents(
    model(url, { apiKeyEnv: 'MODEL_LOGIN' }),
    {},
    { commands: { any: { files: [], run: { look } } } },
  );
  box.env.MODEL_LOGIN = KEY;
  const { status, text } = await box.call(
    'run',
    box.workflow({ tasks: asks(1, { commands: ['look'] }), verify: [{ run: look }] }),
  );
  expect([status, box.marks()]).toEqual([0, Array(4).fill('key: none')]);
  expect([
    requests[2].text.includes('key: none'),
    text.includes(KEY),
    box.sh(`grep -rl ${KEY} .git || true`),
  ]).toEqual([true, false, '']);
});

test('doctor checks each agent, and starts none', async () => {
  const { url, requests } = await serveModel([]);
  const box = withAgents({
    ...scripted('a', 'true'),
    ...model(url),
    gone: { type: 'codex', command: ['no-such-program'] },
  });
  const { status, text } = await box.call('doctor');
  expect(text).toMatch(
    /ok +configuration[^]*ok +agent a[^]*ok +agent m[^]*FAILED +agent gone: no-such-program was not found/,
  );
  expect([status, requests, box.marks('calls')]).toEqual([1, [], []]);
});

describe('doctor --ask', () => {
  test('passes an agent that reads the file it is asked for', async () => {
    const { status, text } = await withAgents(scripted('a', 'cat word.txt')).call('doctor', '--ask');
    expect([status, text]).toEqual([0, expect.stringMatching(/ok +exchange with a: it read a file/)]);
  });

  test.each([
    [{ tools: 'native' }, { text: 'Hello.' }, 'Set "tools" to "text"'],
    [{}, { text: 'Hello.' }, 'Choose a stronger "model"'],
    [{}, { status: 401 }, 'apiKeyEnv'],
  ])('with %j and the reply %j, names the setting to change', async (settings, turn, advice) => {
    const { url } = await serveModel([turn]);
    const { status, text } = await withAgents(model(url, settings)).call('doctor', '--ask', 'm');
    expect([status, text]).toEqual([1, expect.stringContaining(advice)]);
  });
});
