import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AssistantModelMessage,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
} from 'ai';
import type { TaskContext, Values } from '#core';
import { AgentError, type Meter } from '../contract';
import { costOf } from '../price';
import { connect, withCacheMarks } from './connect';
import { classifyFault, wordsOf } from './faults';
import type { Quirks } from './quirks';
import { addressOf, type ModelSettings } from './settings';
import { withoutThoughts } from './thoughts';
import { watchedFetch } from './watched-fetch';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 120_000;
const MOST_ADAPTATIONS = 3;
/** What the tools' descriptions add to a prompt, roughly. */
const TOOL_CHARACTERS = 2000;

interface Turn {
  system: string;
  messages: ModelMessage[];
  tools?: ToolSet;
  schema?: Values;
}

/** What all the requests of one conversation share. */
export interface Line {
  settings: ModelSettings;
  quirks: Quirks;
  meter: Meter;
  context: TaskContext;
}

export interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

export interface Reply {
  /** Without its thoughts. */
  text: string;
  calls: ToolCall[];
  /** As the SDK has it, with its reasoning and signatures. Absent if it holds nothing. */
  message?: AssistantModelMessage;
  /** The server announced a call, and there was none. */
  hasBlankCall?: boolean;
}

/** One reply of the model, after as many tries as its settings allow. */
export async function request(turn: Turn, line: Line): Promise<Reply> {
  const { settings, quirks, meter, context } = line;
  const { retries = 3 } = settings;
  const address = addressOf(settings, context.env);
  let adaptations = 0;
  for (let tried = 0; ;) {
    meter.admit();
    try {
      return await requestOnce(turn, line);
    } catch (cause) {
      context.signal.throwIfAborted();
      if (cause instanceof AgentError) throw cause;
      if (adaptations < MOST_ADAPTATIONS && quirks.learnFrom(wordsOf(cause), sizeOf(turn))) {
        adaptations++;
        continue;
      }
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
      tried++;
    }
  }
}

async function requestOnce(turn: Turn, line: Line): Promise<Reply> {
  const { settings, quirks, meter, context } = line;
  const watch = watchedFetch(settings, context.env);
  const most = Math.min(quirks.limitFor(sizeOf(turn)), meter.left().tokens ?? Infinity);
  const reply: Reply = { text: '', calls: [] };
  let finish;
  try {
    const result = streamText({
      model: connect(settings, context.env, { fetch: watch.fetch, schema: turn.schema, quirks }),
      system: turn.system,
      messages: withCacheMarks(settings, turn.messages),
      tools: turn.tools,
      temperature: settings.temperature,
      seed: settings.seed,
      maxOutputTokens: most,
      maxRetries: 0,
      abortSignal: AbortSignal.any([context.signal, watch.signal]),
      // The stream has the error too, and the default would print it.
      onError() {},
    });
    for await (const part of result.fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') reply.text += part.text;
      if (part.type === 'tool-call')
        reply.calls.push({ toolCallId: part.toolCallId, toolName: part.toolName, input: part.input });
      if (part.type === 'finish-step') finish = part;
    }
    if (finish)
      reply.message = (await result.response).messages.find((message) => message.role === 'assistant');
  } catch (error) {
    throw watch.signal.aborted ? watch.signal.reason : error;
  } finally {
    const sent = watch.stop();
    if (sent) book(sent, finish?.usage, line);
  }

  // The Responses API gives no reason for an ordinary end, so there the counts at the end show that it came.
  const isResponses = settings.type === 'openai' || settings.type === 'azure';
  if (!finish || (isResponses ? finish.usage.inputTokens : finish.rawFinishReason) === undefined)
    throw watch.signal.reason ?? new Error('its reply broke off, or was not its protocol');
  quirks.count(sizeOf(turn), finish.usage.inputTokens);
  if (finish.finishReason === 'length') {
    meter.admit();
    throw new AgentError(
      `the reply was cut off at the limit of ${most} tokens, or where the context ended. Raise "maxOutputTokens", lower "reasoningEffort", or ask for less`,
    );
  }
  if (finish.finishReason === 'content-filter') throw new AgentError('the model refused to answer');
  const hasBlankCall = finish.finishReason === 'tool-calls' && reply.calls.length === 0;
  return { ...reply, text: withoutThoughts(reply.text), hasBlankCall };
}

/** The record has the temperature and the seed only if they were sent. */
function book(sent: Values, usage: LanguageModelUsage | undefined, { settings, meter, context }: Line): void {
  const { temperature, seed } = { ...sent, ...(sent.options as Values | undefined) } as {
    temperature?: number;
    seed?: number;
  };
  if (settings.temperature !== undefined && temperature === undefined)
    context.logger.warn(`${settings.model} takes no "temperature", so none was sent.`);
  const { inputTokens, inputTokenDetails, raw = {} } = usage ?? {};
  // Some servers count the reasoning only in their total, and some tell the cost.
  const byTotal = typeof raw.total_tokens === 'number' ? raw.total_tokens - (inputTokens ?? 0) : 0;
  const outputTokens = usage?.outputTokens === undefined ? undefined : Math.max(usage.outputTokens, byTotal);
  const usd =
    typeof raw.cost === 'number'
      ? raw.cost
      : costOf(settings.price, { ...inputTokenDetails, inputTokens, outputTokens });
  meter.spend({ turns: 1, inputTokens, outputTokens, usd, temperature, seed });
}

function sizeOf({ system, messages, tools }: Turn): number {
  return system.length + JSON.stringify(messages).length + (tools ? TOOL_CHARACTERS : 0);
}
