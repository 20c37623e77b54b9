import { APICallError, type LanguageModel } from 'ai';
import { z } from 'zod';
import { tryParseJson } from '#disk';

export type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>;
type Call = Parameters<Model['doStream']>[0];
type Part =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Each> ? Each : never;

const chunkSchema = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z
        .array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) }))
        .optional(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

interface Options {
  address: string;
  model: string;
  key?: string;
  contextTokens: number;
  reasoningEffort?: string;
  fetch: typeof fetch;
}

/** Ollama's own API as a model of the AI SDK. Its other APIs cut a prompt that is too long, and say nothing. */
export function ollamaModel({ address, model, key, contextTokens, reasoningEffort, fetch }: Options): Model {
  let calls = 0;
  return {
    specificationVersion: 'v3',
    provider: 'ollama',
    modelId: model,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('This model only streams.')),
    async doStream({ prompt, tools, responseFormat, temperature, seed, maxOutputTokens, abortSignal }) {
      const url = `${address}/api/chat`;
      const body = {
        model,
        messages: prompt.flatMap(messagesOf),
        tools: tools?.flatMap((tool) =>
          tool.type === 'function'
            ? {
                type: 'function',
                function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
              }
            : [],
        ),
        format: responseFormat?.type === 'json' ? responseFormat.schema : undefined,
        think: reasoningEffort === 'none' ? false : reasoningEffort,
        stream: true,
        truncate: false,
        shift: false,
        options: { num_ctx: contextTokens, num_predict: maxOutputTokens, temperature, seed },
      };
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify(body),
        signal: abortSignal,
      });
      if (!response.ok || !response.body) {
        const responseBody = await response.text();
        throw new APICallError({
          message: parseChunk(responseBody)?.error ?? responseBody,
          url,
          requestBodyValues: {},
          statusCode: response.status,
          responseHeaders: Object.fromEntries(response.headers),
        });
      }
      const lines = response.body.pipeThrough(new TextDecoderStream());
      return { stream: lines.pipeThrough(toParts(() => `call_${++calls}`)) };
    },
  };
}

function messagesOf(message: Call['prompt'][number]): object[] {
  if (message.role === 'system') return [{ role: 'system', content: message.content }];
  if (message.role === 'tool') {
    return message.content.flatMap((part) =>
      part.type === 'tool-result' && 'value' in part.output
        ? { role: 'tool', tool_name: part.toolName, content: part.output.value }
        : [],
    );
  }
  const parts = [...message.content];
  const calls = parts.flatMap((part) =>
    part.type === 'tool-call' ? { function: { name: part.toolName, arguments: part.input } } : [],
  );
  const content = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const thinking = parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('') || undefined;
  return [{ role: message.role, content, thinking, tool_calls: calls.length > 0 ? calls : undefined }];
}

function toParts(newId: () => string): TransformStream<string, Part> {
  let rest = '';
  const read = (line: string, stream: TransformStreamDefaultController<Part>) => {
    if (!line.trim()) return;
    const chunk = parseChunk(line);
    if (!chunk || chunk.error) {
      const message = chunk?.error ?? `it sent what is not Ollama's protocol: ${line.slice(0, 80)}`;
      return stream.enqueue({ type: 'error', error: new Error(message) });
    }
    const { content, thinking, tool_calls: calls = [] } = chunk.message ?? {};
    if (thinking) stream.enqueue({ type: 'reasoning-delta', id: 'thinking', delta: thinking });
    if (content) stream.enqueue({ type: 'text-delta', id: 'text', delta: content });
    for (const { function: call } of calls.filter((one) => one.function.name))
      stream.enqueue({
        type: 'tool-call',
        toolCallId: newId(),
        toolName: call.name,
        input: JSON.stringify(call.arguments ?? {}),
      });
    if (!chunk.done) return;
    const raw = chunk.done_reason ?? 'stop';
    stream.enqueue({ type: 'reasoning-end', id: 'thinking' });
    stream.enqueue({ type: 'text-end', id: 'text' });
    stream.enqueue({
      type: 'finish',
      finishReason: { unified: raw === 'length' ? 'length' : 'stop', raw },
      usage: {
        inputTokens: {
          total: chunk.prompt_eval_count,
          noCache: undefined,
          cacheRead: undefined,
          cacheWrite: undefined,
        },
        outputTokens: { total: chunk.eval_count, text: undefined, reasoning: undefined },
      },
    });
  };
  return new TransformStream({
    start(stream) {
      stream.enqueue({ type: 'reasoning-start', id: 'thinking' });
      stream.enqueue({ type: 'text-start', id: 'text' });
    },
    transform(text, stream) {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) read(line, stream);
    },
    flush: (stream) => read(rest, stream),
  });
}

function parseChunk(line: string) {
  return chunkSchema.safeParse(tryParseJson(line)).data;
}
