import { z } from 'zod';
import { add, defineClient, type Transcript } from './client';

const count = z.number().catch(0);
const lastMessage = new WeakMap<Transcript, string>();

export const claude = defineClient({
  launch({ edits, toolless, scripts, folders, schema, meter, workspace }) {
    const { usd } = meter.left();
    const tools = toolless
      ? []
      : [
          'Read',
          'Glob',
          'Grep',
          ...(edits ? ['Edit', 'Write'] : []),
          ...(scripts.length > 0 ? ['Bash'] : []),
        ];
    const allowed = [`Read(/${workspace}/**)`, ...scripts.map((script) => `Bash(${script})`)];
    return {
      args: [
        ...[
          '-p',
          '--output-format',
          'stream-json',
          '--verbose',
          '--strict-mcp-config',
          '--no-session-persistence',
        ],
        ...['--tools', tools.join(','), '--permission-mode', edits ? 'acceptEdits' : 'dontAsk'],
        ...['--settings', JSON.stringify({ permissions: { allow: allowed } })],
        ...folders.flatMap((folder) => ['--add-dir', folder]),
        ...(schema ? ['--json-schema', JSON.stringify(schema)] : []),
        ...(usd === undefined ? [] : ['--max-budget-usd', String(usd)]),
      ],
    };
  },
  event: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('assistant'),
      message: z.object({
        id: z.string(),
        content: z.array(
          z.object({ type: z.string(), name: z.string().optional(), input: z.unknown().optional() }),
        ),
        usage: z.object({
          input_tokens: count,
          cache_creation_input_tokens: count,
          cache_read_input_tokens: count,
          output_tokens: count,
        }),
      }),
    }),
    z.object({ type: z.literal('user'), tool_use_result: z.string() }),
    z.object({
      type: z.literal('result'),
      is_error: z.boolean(),
      subtype: z.string().optional(),
      result: z.string().nullish(),
      errors: z.array(z.string()).nullish(),
      api_error_status: z.number().nullish(),
      structured_output: z.unknown().optional(),
      permission_denials: z.array(z.object({ tool_name: z.string() })).default([]),
      total_cost_usd: z.number().optional(),
      modelUsage: z
        .record(
          z.string(),
          z.object({
            inputTokens: count,
            cacheReadInputTokens: count,
            cacheCreationInputTokens: count,
            outputTokens: count,
          }),
        )
        .optional(),
    }),
  ]),
  read(event, transcript) {
    if (event.type === 'user') {
      // A tool that it was not given is not among the denials of the result.
      const tool = /^Error: No such tool available: (\w+)/.exec(event.tool_use_result)?.[1];
      return void (tool && transcript.refused.push(tool));
    }
    if (event.type === 'assistant') {
      const { id, content, usage } = event.message;
      const inputTokens =
        usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
      // Each block of one reply comes as an event of its own, with the same usage.
      if (lastMessage.get(transcript) !== id)
        add(transcript.usage, {
          turns: 1,
          inputTokens,
          outputTokens: usage.output_tokens,
          cacheReadTokens: usage.cache_read_input_tokens,
          cacheWriteTokens: usage.cache_creation_input_tokens,
        });
      lastMessage.set(transcript, id);
      for (const { type, name, input } of content)
        if (type === 'tool_use' && name) transcript.uses(name, input);
      if (content.some(({ type, name }) => type === 'tool_use' && name !== 'StructuredOutput'))
        transcript.goesOn();
      return;
    }
    // There may be several results. Only `modelUsage` and the cost cover them all.
    const models = Object.values(event.modelUsage ?? {});
    const sum = (of: (model: (typeof models)[number]) => number) =>
      models.reduce((total, model) => total + of(model), 0);
    if (models.length > 0) {
      transcript.usage.inputTokens = sum(
        (model) => model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens,
      );
      transcript.usage.outputTokens = sum((model) => model.outputTokens);
    }
    transcript.usage.usd = event.total_cost_usd;
    transcript.ended = true;
    transcript.text =
      event.structured_output == null ? (event.result ?? '') : JSON.stringify(event.structured_output);
    transcript.refused.push(...event.permission_denials.map(({ tool_name: name }) => name));
    // An API error has the subtype "success" too.
    if (event.is_error)
      transcript.failure = event.result || event.errors?.join(' ') || event.subtype || 'no reason given';
    transcript.permanent = [401, 403].includes(event.api_error_status ?? 0);
  },
});
