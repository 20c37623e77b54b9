import { setTimeout as sleep } from 'node:timers/promises';
import { type ModelMessage, streamText, type ToolSet } from 'ai';
import type { TaskContext, Values } from '#core';
import { AgentError, type Meter } from '../contract';
import { costOf } from '../price';
import { connect } from './connect';
import { classifyFault } from './faults';
import { addressOf, MAX_OUTPUT_TOKENS, type ModelSettings } from './settings';
import { watchedFetch } from './watched-fetch';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 120_000;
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
      const {
        message,
        retryable,
        permanent,
        waitMs = FIRST_PAUSE_MS * 2 ** tried,
      } = classifyFault(cause, settings);
      if (!retryable || tried >= retries || waitMs > LONGEST_PAUSE_MS) {
        const wait =
          waitMs > LONGEST_PAUSE_MS ? `, and asks for a wait of ${Math.round(waitMs / 1000)} s` : '';
        throw new AgentError(`${address} ${message}${wait}${tried > 0 ? ` (${tried + 1} tries)` : ''}`, {
          permanent,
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
