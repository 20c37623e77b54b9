import { createServer } from 'node:http';
import { serveModel } from '../../../../tools/testing/model-server';
import { RULES } from '../../../../tools/testing/provider-rules';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { ask } from '../../test/contract';

const EDIT = ['edit', { path: 'a.txt', old: 'old', new: 'new' }];
const chunk = (delta, finish_reason = null, more = {}) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], ...more })}\n\n`;

async function asking(
  type,
  turns,
  more = {},
  { rule = undefined, request = {}, env = (url) => ({ SERVER: url }) } = {},
) {
  const box = new Sandbox({ 'app/a.txt': 'old\n', 'app/b.txt': 'other\n' });
  const { url, requests } = await serveModel(turns, undefined, rule);
  Object.assign(box.env, { MODEL_LOGIN: 'unreal', ...env(url) });
  const settings = { type, model: 'scripted', baseUrl: url, apiKeyEnv: 'MODEL_LOGIN', retries: 0, ...more };
  return { box, requests, ...(await ask(box, settings, request)) };
}

test.each([
  ['deepseek', 'openai-compatible', {}],
  ['gemini', 'openai-compatible', {}],
  ['azureChat', 'openai-compatible', {}],
  ['vllm', 'openai-compatible', {}],
  ['ollama', 'ollama', {}],
  ['anthropic', 'anthropic', {}],
  ['responses', 'openai', { model: 'gpt-5.6' }],
  ['responses', 'azure', { reasoningEffort: 'low' }],
])('a thinking model edits under the rules of %s, as %s', async (provider, type, more) => {
  const turns = [
    { thought: 'look', call: ['list', {}] },
    { thought: 'edit', call: EDIT },
    { thought: 'end', text: 'Done.' },
  ];
  const { box, text, error } = await asking(type, turns, more, { rule: RULES[provider] });
  expect([error, text, box.read('app/a.txt')]).toEqual([undefined, 'Done.', 'new\n']);
});

test('a router with no endpoint for tools is asked in text', async () => {
  const { box } = await asking(
    'openai-compatible',
    [{ text: 'FILE: a.txt\n```\nnew\n```' }],
    {},
    { rule: RULES.openRouter },
  );
  expect(box.read('app/a.txt')).toBe('new\n');
});

test.each([
  ['openai-compatible', { reasoning_effort: 'low' }],
  ['openai', { reasoning: { effort: 'low' } }],
  ['anthropic', { output_config: { effort: 'low' } }],
  ['ollama', { think: 'low' }],
])('headers, effort and further fields reach %s', async (type, effort) => {
  const more = {
    reasoningEffort: 'low',
    headers: { 'X-Team': 'of ${MODEL_LOGIN}' },
    body: { top_k: 3, tools: null },
  };
  const [{ body, headers }] = (await asking(type, [{ text: 'Hi.' }], more)).requests;
  expect(body).toMatchObject({ ...effort, top_k: 3 });
  expect([body.tools, headers['x-team']]).toEqual([undefined, 'of unreal']);
});

test("a reply's limit is fitted to a small context", async () => {
  const { requests } = await asking('openai-compatible', [{ text: 'Hi.' }], { contextTokens: 2048 });
  expect(requests[0].body.max_tokens).toBeLessThan(1500);
});

test('a proxy is used, but not for what NO_PROXY names', async () => {
  const seen = [];
  const proxy = createServer((request, response) => {
    seen.push(request.url);
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(chunk({ content: 'By proxy.' }, 'stop'));
  }).on('connect', (request, socket) => {
    seen.push(request.url);
    socket.end('HTTP/1.1 403 No\r\n\r\n');
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  const address = `http://127.0.0.1:${proxy.address().port}`;
  // An address of loopback that nothing listens on, and that is not exempt by itself.
  const via = (baseUrl, env) =>
    asking('openai-compatible', [{ text: 'Direct.' }], baseUrl && { baseUrl }, {
      env: () => ({
        http_proxy: undefined,
        https_proxy: undefined,
        no_proxy: undefined,
        NO_PROXY: '',
        ...env,
      }),
    });
  try {
    expect((await via('http://127.0.0.2:64001/v1', { HTTP_PROXY: address })).text).toBe('By proxy.');
    await via('https://127.0.0.2:64002/v1', { HTTP_PROXY: '', HTTPS_PROXY: address });
    await via('https://127.0.0.2:64003/v1', { HTTPS_PROXY: address, NO_PROXY: '127.0.0.2' });
    expect((await via(undefined, { HTTP_PROXY: address })).text).toBe('Direct.');
    expect(seen).toEqual(['http://127.0.0.2:64001/v1/chat/completions', '127.0.0.2:64002']);
  } finally {
    proxy.close().closeAllConnections();
  }
});

describe('cost', () => {
  const price = { input: 20_000, output: 0 };

  test.each(['openai-compatible', 'openai', 'anthropic'])(
    'cached tokens cost a tenth on %s',
    async (type) => {
      const { total } = await asking(type, [{ text: 'Hi.', cached: 95 }], { price });
      expect([total('inputTokens'), total('usd').toFixed(2)]).toEqual([100, '0.29']);
    },
  );

  test('Anthropic is asked to cache up to the latest message', async () => {
    const { requests } = await asking('anthropic', [{ call: EDIT }, { text: 'Done.' }]);
    const marks = requests[1].body.messages.map(({ content }) => content.at(-1).cache_control?.type);
    expect(marks).toEqual([undefined, undefined, 'ephemeral']);
  });

  test("a server's own cost wins, and reasoning that is only in its total counts", async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 150, cost: 0.5 };
    const { spent } = await asking(
      'openai-compatible',
      [{ raw: chunk({ content: 'Hi.' }, 'stop', { usage }) }],
      { price },
    );
    expect(spent).toMatchObject([{ outputTokens: 50, usd: 0.5 }]);
  });

  test('a temperature is recorded only if it was sent', async () => {
    const of = async (type, model) =>
      (await asking(type, [{ text: 'Hi.' }], { model, temperature: 0 })).spent[0].temperature;
    expect([await of('anthropic', 'claude-opus-5-5'), await of('ollama', 'any')]).toEqual([undefined, 0]);
  });

  test.each([
    [{ status: 429, message: 'insufficient_quota' }, 'no credit left'],
    [
      {
        raw: `data: ${JSON.stringify({ error: { message: 'the request exceeds the available context size' } })}\n\n`,
      },
      'does not fit',
    ],
  ])('%j is not tried again', async (turn, words) => {
    const { error, requests } = await asking('openai-compatible', [turn], { retries: 2 });
    expect([error.message, requests.length]).toEqual([expect.stringContaining(words), 1]);
  });
});

describe('a reply', () => {
  const asked = (...turns) =>
    asking(
      'openai-compatible',
      turns.map((turn) => (typeof turn === 'string' ? { text: turn } : turn)),
    );

  test.each(['<think>\n', ''])('does not hold its thoughts, opened by %j', async (tag) => {
    const { box, text } = await asked(
      `${tag}One way:\nFILE: a.txt\n\`\`\`\ndraft\n\`\`\`\nNo.\n</think>\n\nAll is well.`,
    );
    expect([text, box.read('app/a.txt')]).toEqual(['All is well.', 'old\n']);
  });

  test('with one edit that does not apply makes none', async () => {
    const { box, requests } = await asked(
      'FILE: a.txt\n```\nnew\n```\nFILE: b.txt\n<<<<<<< SEARCH\nabsent\n=======\nx\n>>>>>>> REPLACE',
      'I give up.',
    );
    expect([box.read('app/a.txt'), requests[1].text]).toEqual([
      'old\n',
      expect.stringContaining('No edit of that reply was made'),
    ]);
  });

  test.each([
    ['', 'only empty replies'],
    ['<think>Hm.</think>', 'only empty replies'],
    ['I will edit it.\n<tool_call>{"name": "edit", "arguments": {"path": </tool_call>', 'arrive as text'],
    ['<｜tool▁calls▁begin｜>edit', 'arrive as text'],
  ])('%j is no answer', async (text, words) => {
    const { error, requests } = await asked(text);
    expect([error.message, requests.length]).toEqual([expect.stringContaining(words), 3]);
  });

  test('that has calls as text among its words has them made', async () => {
    const call = (path) =>
      `<tool_call>${JSON.stringify({ name: 'edit', arguments: { path, new: 'new\n' } })}</tool_call>`;
    const { box } = await asked(`I will edit both.\n${call('a.txt')}\n${call('b.txt')}`, 'Done.');
    expect(box.sh('cat app/*')).toBe('new\nnew\n');
  });

  test.each([{ id: '' }, { id: 'x', function: { name: '', arguments: '{}' } }])(
    'with the blank call %j keeps the work',
    async (blank) => {
      const last = chunk({ content: 'Done.', tool_calls: [{ index: 0, ...blank }] }, 'tool_calls');
      const { box, text } = await asked({ call: EDIT }, { raw: last });
      expect([text, box.read('app/a.txt')]).toEqual(['Done.', 'new\n']);
    },
  );
});

test('a model that says "done" after all its edits were refused has failed', async () => {
  const turns = [{ call: ['edit', { path: 'a.txt', old: 'absent', new: 'new' }] }, { text: 'Done.' }];
  const { error } = await asking('openai-compatible', turns);
  expect(error.message).toContain('edits do not apply. The text to replace is not in a.txt');
});
