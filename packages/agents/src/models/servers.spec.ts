import { serveModel } from '../../../../tools/testing/model-server';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { ask, check, describeContract } from '../../test/contract';

const KEY = ['not', 'a', 'real', 'one'].join('-');
const TYPES = ['ollama', 'openai-compatible', 'anthropic', 'openai', 'azure'];

function settingsFor(box, type, url, more = {}) {
  box.env.MODEL_LOGIN = KEY;
  const baseUrl = type === 'openai-compatible' ? `${url}/v1` : url;
  return { type, model: 'scripted', baseUrl, apiKeyEnv: 'MODEL_LOGIN', retries: 0, ...more };
}

async function asking(type, turns, more = {}, request = {}, options = {}) {
  const box = new Sandbox({ 'app/a.txt': 'old\n' });
  const { url, requests } = await serveModel(turns);
  return { box, requests, ...(await ask(box, settingsFor(box, type, url, more), request, options)) };
}

for (const type of TYPES) {
  describeContract(type, async (box, behaviour) => {
    const turns = {
      answer: [{ text: behaviour.text }],
      edit: [{ call: ['edit', { path: 'a.txt', old: 'old', new: 'new' }] }, { text: 'Done.' }],
      fail: [{ status: 400, message: behaviour.message }],
      hang: [{ hang: () => box.write({ '../out/arrived': 'here\n' }) }],
      cut: [{ cut: 'end' }],
      junk: [{ raw: '<html>Welcome</html>' }],
    }[behaviour.does];
    const { url, requests, close } = await serveModel(turns);
    if (!turns) await close();
    return {
      settings: settingsFor(box, type, url),
      received: () => requests.map(({ text }) => text).join(''),
    };
  });
}

describe.each(TYPES)('a request to %s', (type) => {
  test('is repeated after a rate limit, a 5xx and a dropped connection, no sooner than it is told', async () => {
    const now = { 'retry-after': '0' };
    const turns = [
      { cut: 'reset' },
      { status: 503, headers: now },
      { status: 429, headers: { 'retry-after': '0.3' } },
      { text: 'At last.' },
    ];
    const { text, requests } = await asking(type, turns, { retries: 3 });
    expect([text, requests.length]).toEqual(['At last.', 4]);
    expect(requests[3].at - requests[2].at).toBeGreaterThanOrEqual(290);
  });

  test.each([
    [{ status: 500, headers: { 'retry-after': '0' } }, 3, '(3 tries)'],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 1, 'asks for a wait of 3600 s'],
    [{ status: 401 }, 1, 'Check the key in MODEL_LOGIN'],
    [{ status: 307, headers: { location: '/elsewhere' } }, 1, 'answered 307'],
    [{ status: 400, message: 'the input length exceeds the context length' }, 1, 'The prompt does not fit'],
    [{ text: '{"half":', long: true }, 1, 'cut off at the limit of 8192 tokens'],
  ])('ends on %j after %i', async (turn, count, words) => {
    const { error, requests } = await asking(type, [turn], { retries: 2 });
    expect([error.message, requests.length]).toEqual([expect.stringContaining(words), count]);
  });

  test('times out on a silent server', async () => {
    const { error } = await asking(type, [{ hang() {} }], { timeoutSeconds: 0.1 });
    expect(error.message).toContain('silent for 0.1 s');
  });

  test('has the key in its headers alone, and counts tokens and cost', async () => {
    const { requests, spent } = await asking(type, [{ text: 'Hi.' }], { price: { input: 2, output: 10 } });
    expect([JSON.stringify(requests[0].headers).includes(KEY), requests[0].text.includes(KEY)]).toEqual([
      true,
      false,
    ]);
    expect(spent).toEqual([{ turns: 1, inputTokens: 100, outputTokens: 10, usd: 0.0003 }]);
  });

  test('is not made once the tokens are spent', async () => {
    const { error, requests } = await asking(
      type,
      [{ call: ['list', {}] }],
      {},
      {},
      { left: { tokens: 200 } },
    );
    expect([error.message, requests.length]).toEqual(['over budget', 2]);
    expect(requests[1].text).toMatch(/"(max_tokens|max_output_tokens|num_predict)":90\b/);
  });

  test('goes on after a call with broken arguments, or of a tool that there is not', async () => {
    const { text, requests } = await asking(type, [
      { call: ['read', '{"path": "a'] },
      { call: ['shell', {}] },
      { text: 'Sorry.' },
    ]);
    expect(text).toBe('Sorry.');
    expect(requests[2].text).toMatch(/The arguments are wrong[^]*There is no tool/);
  });
});

test('Ollama is told to cut nothing, and gets the temperature and the seed', async () => {
  const { requests } = await asking('ollama', [{ text: 'Hi.' }], {
    temperature: 0,
    seed: 7,
    contextTokens: 4096,
  });
  expect(requests[0].body).toMatchObject({
    truncate: false,
    shift: false,
    options: { num_ctx: 4096, temperature: 0, seed: 7 },
  });
});

test('a schema reaches a server without what makes it fail', async () => {
  const schema = {
    type: 'object',
    properties: { pattern: { type: 'string', pattern: '\\d', maxLength: 5000, minLength: 1 } },
  };
  const sent = { type: 'object', properties: { pattern: { type: 'string', minLength: 1 } } };
  const bodyFor = async (type) =>
    (await asking(type, [{ text: '{}' }], {}, { schema, edits: false, toolless: true })).requests[0].body;
  expect((await bodyFor('ollama')).format).toEqual(sent);
  expect((await bodyFor('openai-compatible')).response_format.json_schema.schema).toEqual(sent);
});

test('a model that cannot call tools is asked again without them, and edits in plain text', async () => {
  const turns = [
    { status: 400, message: 'scripted does not support tools' },
    { text: 'READ: a.txt' },
    { text: 'FILE: a.txt\n```\nnew\n```' },
  ];
  const { box, requests } = await asking('ollama', turns);
  expect([box.read('app/a.txt'), requests.map(({ body }) => 'tools' in body)]).toEqual([
    'new\n',
    [true, false, false],
  ]);
  expect(requests[2].body.messages.at(-1).content).toContain('FILE: a.txt\n```\nold\n```');
});

test('plain-text edits that never apply are a failure, and the model is told why', async () => {
  const text = 'FILE: a.txt\n<<<<<<< SEARCH\nabsent\n=======\nnew\n>>>>>>> REPLACE';
  const { error, requests } = await asking('ollama', [{ text }], { tools: 'text' });
  expect([error.message, requests[1].text]).toEqual([
    expect.stringContaining('do not apply'),
    expect.stringContaining('is not in a.txt'),
  ]);
});

test('a model that only quotes a mended line is told once how to edit', async () => {
  const box = new Sandbox({ 'app/a.txt': 'old\n' });
  const { url, requests } = await serveModel([{ text: 'Write:\n```\nnew\n```' }]);
  await ask(box, settingsFor(box, 'ollama', url), { files: [box.path('app/a.txt')] });
  expect([requests.length, box.read('app/a.txt')]).toEqual([2, 'old\n']);
  expect(requests[1].body.messages.at(-1).content).toContain('No file was changed');
});

test('a tool call that comes as text is made, and a file in the answer after it is only a quotation', async () => {
  const call = JSON.stringify({ name: 'edit', arguments: { path: 'a.txt', new: 'new\n' } });
  const { box } = await asking('openai-compatible', [{ text: call }, { text: 'FILE: a.txt\n```\n...\n```' }]);
  expect(box.read('app/a.txt')).toBe('new\n');
});

test('a model that never answers is stopped', async () => {
  const { error, requests } = await asking('ollama', [{ call: ['list', {}] }]);
  expect([error.message, requests.length]).toEqual([expect.stringContaining('no answer in 40 turns'), 40]);
});

test('a check names a missing key and a missing model', async () => {
  const box = new Sandbox({ 'app/a.txt': '' });
  const { url } = await serveModel([]);
  const detailOf = async (more) => (await check(box, settingsFor(box, 'ollama', url, more))).detail;
  expect(await detailOf({ apiKeyEnv: 'UNSET_LOGIN' })).toContain(
    'UNSET_LOGIN, which should hold the key, is not set',
  );
  expect(await detailOf({ model: 'other' })).toContain('ollama pull other');
});
