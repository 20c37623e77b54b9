/** What a scripted model says: words, or a call of a tool. */
export interface Saying {
  text?: string;
  call?: [name: string, input: object | string];
  /** It ran into the limit on tokens. */
  long?: boolean;
}

const events = (list) =>
  list.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
const json = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
let ids = 0;

/** By path, the chunks in which each API streams a saying. Every reply counts 100 tokens in and 10 out. */
export const PROTOCOLS: [path: RegExp, chunks: (saying: Saying) => string[]][] = [
  [
    /^\/api\/chat/,
    ({ text = '', call, long }) =>
      [
        {
          message: {
            content: text,
            tool_calls: call && [{ function: { name: call[0], arguments: call[1] } }],
          },
        },
        {
          message: { content: '' },
          done: true,
          done_reason: long ? 'length' : 'stop',
          prompt_eval_count: 100,
          eval_count: 10,
        },
      ].map((chunk) => `${JSON.stringify(chunk)}\n`),
  ],
  [
    /\/chat\/completions/,
    ({ text, call, long }) => {
      const calls = call && [
        {
          index: 0,
          id: `call_${++ids}`,
          type: 'function',
          function: { name: call[0], arguments: json(call[1]) },
        },
      ];
      return [
        ...events([
          { choices: [{ index: 0, delta: { role: 'assistant', content: text ?? null, tool_calls: calls } }] },
          {
            choices: [{ index: 0, delta: {}, finish_reason: long ? 'length' : call ? 'tool_calls' : 'stop' }],
          },
          { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } },
        ]),
        'data: [DONE]\n\n',
      ];
    },
  ],
  [
    /\/messages(\?|$)/,
    ({ text = '', call, long }) => {
      const message = {
        id: `msg_${++ids}`,
        type: 'message',
        role: 'assistant',
        model: 'scripted',
        content: [],
      };
      const block = call
        ? { type: 'tool_use', id: `toolu_${ids}`, name: call[0], input: {} }
        : { type: 'text', text: '' };
      const delta = call
        ? { type: 'input_json_delta', partial_json: json(call[1]) }
        : { type: 'text_delta', text };
      const [start, open, ...rest] = events([
        { type: 'message_start', message: { ...message, usage: { input_tokens: 100, output_tokens: 1 } } },
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        {
          type: 'message_delta',
          delta: { stop_reason: long ? 'max_tokens' : call ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: 10 },
        },
        { type: 'message_stop' },
      ]);
      return [start + open + rest.shift(), ...rest];
    },
  ],
  [
    /\/responses/,
    ({ text, call }) => {
      const id = `resp_${++ids}`;
      const item = call
        ? { type: 'function_call', call_id: `call_${ids}`, name: call[0], arguments: json(call[1]) }
        : { type: 'message', id: `msg_${ids}`, role: 'assistant', content: [{ type: 'output_text', text }] };
      return events([
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.done', item },
        {
          type: 'response.completed',
          response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
        },
      ]);
    },
  ],
  [
    /:streamGenerateContent/,
    ({ text, call }) =>
      events([
        {
          candidates: [
            {
              content: {
                role: 'model',
                parts: [call ? { functionCall: { name: call[0], args: call[1] } } : { text }],
              },
              finishReason: 'STOP',
            },
          ],
          usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
        },
      ]),
  ],
];
