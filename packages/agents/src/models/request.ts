import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError, type ModelMessage, streamText, type ToolSet } from 'ai';
import { AgentError, hasCode, messageOf, type Meter, type TaskContext, type Values } from '#core';
import { costOf } from '../setting';
import { connect } from './connect';
import { addressOf, MAX_OUTPUT_TOKENS, type ModelSettings } from './settings';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 120_000;
const LARGEST_REPLY_BYTES = 64 * 2 ** 20;
const OVERFLOW = /context (length|size|window)|prompt is too long/i;

export interface Turn {
  system: string;
  messages: ModelMessage[];
  tools?: ToolSet;
  schema?: Values;
}

export interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
}

/** One reply of the model, after as many tries as its settings allow. */
export async function request(
  settings: ModelSettings,
  turn: Turn,
  meter: Meter,
  context: TaskContext,
): Promise<Reply> {
  const { retries = 3 } = settings;
  const address = addressOf(settings, context.env);
  for (let tried = 0; ; tried++) {
    meter.admit();
    try {
      return await requestOnce(settings, turn, meter, context);
    } catch (cause) {
      context.signal.throwIfAborted();
      if (cause instanceof AgentError) throw cause;
      const { message, passing, lasting, waitMs = FIRST_PAUSE_MS * 2 ** tried } = judge(cause, settings);
      if (!passing || tried >= retries || waitMs > LONGEST_PAUSE_MS) {
        const wait =
          waitMs > LONGEST_PAUSE_MS ? `, and asks for a wait of ${Math.round(waitMs / 1000)} s` : '';
        throw new AgentError(`${address} ${message}${wait}${tried > 0 ? ` (${tried + 1} tries)` : ''}`, {
          lasting,
          cause,
        });
      }
      context.logger.info(`${address} ${message}. Trying again in ${Math.ceil(waitMs / 1000)} s.`);
      await sleep(waitMs, undefined, { signal: context.signal });
    }
  }
}

async function requestOnce(
  settings: ModelSettings,
  turn: Turn,
  meter: Meter,
  context: TaskContext,
): Promise<Reply> {
  const { temperature, seed, price, timeoutSeconds = 300, maxOutputTokens = MAX_OUTPUT_TOKENS } = settings;
  const watch = watchedFetch(timeoutSeconds);
  const most = Math.min(maxOutputTokens, meter.left().tokens ?? Infinity);
  const reply: Reply = { text: '', calls: [] };
  let finish;
  try {
    const { fullStream } = streamText({
      model: connect(settings, context.env, watch.fetch, turn.schema),
      system: turn.system,
      messages: turn.messages,
      tools: turn.tools,
      temperature,
      seed: settings.type === 'anthropic' ? undefined : seed,
      maxOutputTokens: most,
      maxRetries: 0,
      abortSignal: AbortSignal.any([context.signal, watch.signal]),
      // The stream has the error too, and the default would print it.
      onError() {},
    });
    for await (const part of fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') reply.text += part.text;
      if (part.type === 'tool-call')
        reply.calls.push({ toolCallId: part.toolCallId, toolName: part.toolName, input: part.input });
      if (part.type === 'finish-step') finish = part;
    }
  } catch (error) {
    throw watch.signal.aborted ? watch.signal.reason : error;
  } finally {
    const { inputTokens, outputTokens } = finish?.usage ?? {};
    if (watch.stop())
      meter.spend({ turns: 1, inputTokens, outputTokens, usd: costOf(price, inputTokens, outputTokens) });
  }
  if (finish?.rawFinishReason === undefined)
    throw watch.signal.reason ?? new Error('its reply broke off, or was not its protocol');
  if (finish.finishReason === 'length') {
    meter.admit();
    throw new AgentError(
      `the reply was cut off at the limit of ${most} tokens, or where the context ended. Raise "maxOutputTokens", or ask for less`,
    );
  }
  if (finish.finishReason === 'content-filter') throw new AgentError('the model refused to answer');
  return reply;
}

/** A `fetch` that gives up on silence and on a reply without end. `stop` says whether a reply began. */
function watchedFetch(seconds: number) {
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`it was silent for ${seconds} s`)),
    seconds * 1000,
  );
  let began = false;
  let bytes = 0;
  const watched: typeof fetch = async (url, init) => {
    // A redirect could carry the key to another host.
    const response = await fetch(url, { ...init, redirect: 'manual' });
    began = response.ok;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        timer.refresh();
        if ((bytes += chunk.length) > LARGEST_REPLY_BYTES)
          controller.abort(new AgentError('the reply is past the limit of 64 MB'));
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter), response);
  };
  const stop = () => (clearTimeout(timer), setImmediate(() => controller.abort()), began);
  return { fetch: watched, signal: controller.signal, stop };
}

/** What went wrong, whether it may pass, and whether it would befall any request. */
function judge(error: unknown, { type, model, apiKeyEnv }: ModelSettings) {
  const {
    statusCode: status = 200,
    responseHeaders = {},
    responseBody,
  } = APICallError.isInstance(error) ? error : {};
  const causes = [error];
  for (const one of causes)
    if (typeof one === 'object' && one && 'cause' in one && one.cause && causes.length < 5)
      causes.push(one.cause);
  if (causes.some((cause) => hasCode(cause, 'ECONNREFUSED', 'ENOTFOUND')))
    return { message: 'cannot be reached. Start the server, or mend "baseUrl"', lasting: true };
  const said = messageOf(error).replace(/\s+/g, ' ').trim() || responseBody || 'no reason given';
  if (status < 300) return { message: `failed: ${said.slice(0, 400)}`, passing: true };

  const advice = OVERFLOW.test(said)
    ? ` The prompt does not fit: ${type === 'ollama' ? 'raise "contextTokens"' : 'give the model a larger context'}, or ask for less`
    : status === 401 || status === 403
      ? ` Check ${apiKeyEnv ? `the key in ${apiKeyEnv}` : 'whether it needs "apiKeyEnv"'}`
      : status === 404
        ? ` ${type === 'ollama' ? `Get the model: ollama pull ${model}` : 'Check "model" and "baseUrl"'}`
        : '';
  const after = responseHeaders['retry-after'] ?? '';
  const waitMs = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return {
    message: `answered ${status}: ${said.slice(0, 400).replace(/\.$/, '')}${advice && `.${advice}`}`,
    passing: (status === 408 || status === 429 || status >= 500) && !OVERFLOW.test(said),
    lasting: [401, 403, 404].includes(status),
    waitMs: Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs),
  };
}
