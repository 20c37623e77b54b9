/** What a scripted model says: words, or a call of a tool. */
export interface Saying {
  text?: string;
  call?: [name: string, input: object | string];
  /** It ran into the limit on tokens. */
  long?: boolean;
  /** What it has thought first. Each API signs that in its own way, with `signed-` before it. */
  thought?: string;
  /** How many of its 100 tokens came from the cache. */
  cached?: number;
}

const events = (list) =>
  list.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
const json = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
let ids = 0;

/** By path, the chunks in which each API streams a saying. Every reply counts 100 tokens in and 10 out. */
export const PROTOCOLS: [path: RegExp, chunks: (saying: Saying) => string[]][] = [
  [
    /^\/api\/chat/,
    ({ text = '', call, long, thought }) =>
      [
        {
          message: {
            content: text,
            thinking: thought,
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
    ({ text, call, long, thought, cached }) => {
      const calls = call && [
        {
          index: 0,
          id: `call_${++ids}`,
          type: 'function',
          function: { name: call[0], arguments: json(call[1]) },
          extra_content: thought && { google: { thought_signature: `signed-${thought}` } },
        },
      ];
      return [
        ...events([
          {
            choices: [
              {
                index: 0,
                delta: {
                  role: 'assistant',
                  content: text ?? null,
                  reasoning_content: thought,
                  tool_calls: calls,
                },
              },
            ],
          },
          {
            choices: [{ index: 0, delta: {}, finish_reason: long ? 'length' : call ? 'tool_calls' : 'stop' }],
          },
          {
            choices: [],
            usage: {
              prompt_tokens: 100,
              completion_tokens: 10,
              total_tokens: 110,
              prompt_tokens_details: { cached_tokens: cached },
            },
          },
        ]),
        'data: [DONE]\n\n',
      ];
    },
  ],
  [
    /\/messages(\?|$)/,
    ({ text = '', call, long, thought, cached = 0 }) => {
      const index = thought ? 1 : 0;
      const thinking = [
        { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
        { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: thought } },
        {
          type: 'content_block_delta',
          index: 0,
          delta: { type: 'signature_delta', signature: `signed-${thought}` },
        },
        { type: 'content_block_stop', index: 0 },
      ];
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
        {
          type: 'message_start',
          message: {
            ...message,
            usage: { input_tokens: 100 - cached, cache_read_input_tokens: cached, output_tokens: 1 },
          },
        },
        ...(thought ? thinking : []),
        { type: 'content_block_start', index, content_block: block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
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
    ({ text = '', call, long, thought, cached = 0 }) => {
      const response = { id: `resp_${++ids}`, created_at: 1, model: 'scripted' };
      const item = call
        ? {
            type: 'function_call',
            id: `fc_${ids}`,
            status: 'completed',
            call_id: `call_${ids}`,
            name: call[0],
            arguments: json(call[1]),
          }
        : { type: 'message', id: `msg_${ids}`, role: 'assistant', content: [{ type: 'output_text', text }] };
      const reasoning = {
        type: 'reasoning',
        id: `rs_${ids}`,
        summary: [],
        encrypted_content: `signed-${thought}`,
      };
      const usage = {
        input_tokens: 100,
        input_tokens_details: { cached_tokens: cached },
        output_tokens: 10,
        total_tokens: 110,
      };
      const incomplete_details = long ? { reason: 'max_output_tokens' } : null;
      const [created, ...rest] = events([
        { type: 'response.created', response },
        ...(thought ? [reasoning, item] : [item]).flatMap((one, output_index) => [
          {
            type: 'response.output_item.added',
            output_index,
            item: { ...one, ...(one.type === 'message' && { content: [] }) },
          },
          ...(one.type === 'message'
            ? [{ type: 'response.output_text.delta', item_id: one.id, output_index, delta: text }]
            : []),
          { type: 'response.output_item.done', output_index, item: one },
        ]),
        {
          type: long ? 'response.incomplete' : 'response.completed',
          response: { ...response, usage, incomplete_details },
        },
      ]);
      return [created + rest.shift() + rest.shift(), ...rest];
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
