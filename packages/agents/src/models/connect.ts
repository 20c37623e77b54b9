import { createAnthropic } from '@ai-sdk/anthropic';
import { createAzure } from '@ai-sdk/azure';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { type ModelMessage, wrapLanguageModel } from 'ai';
import type { Environment, Values } from '#core';
import { withoutBlankCalls } from './blank-calls';
import { type Model, ollamaModel } from './ollama';
import type { Quirks } from './quirks';
import { addressOf, keyOf, type ModelSettings, OLLAMA_CONTEXT_TOKENS } from './settings';

/** A server turns a bound into as many rules of a grammar, and fails on a large one. */
const LARGEST_BOUND = 100;
/** The SDK stores a call's signature under the provider's name, and sends back only one that is under this name. */
const COMPATIBLE = 'google';

type ProviderOptions = NonNullable<ModelMessage['providerOptions']>;

/** The model of these settings. With a schema, the server is asked to hold its answer to that. */
export function connect(
  settings: ModelSettings,
  env: Readonly<Environment>,
  { fetch: fetcher, schema, quirks }: { fetch: typeof fetch; schema?: Values; quirks: Quirks },
): Model {
  const responseFormat =
    schema &&
    settings.type !== 'anthropic' &&
    ({ type: 'json', schema: forServers(schema) as object } as const);
  const asked = { providerOptions: optionsOf(settings), ...(responseFormat && { responseFormat }) };
  return wrapLanguageModel({
    model: modelOf(settings, env, fetcher, quirks),
    middleware: {
      specificationVersion: 'v3',
      transformParams: ({ params }) => Promise.resolve({ ...params, ...asked }),
    },
  });
}

/** Anthropic caches a prompt only up to a message that asks for it. The others cache by themselves. */
export function withCacheMarks({ type }: ModelSettings, messages: ModelMessage[]): ModelMessage[] {
  if (type !== 'anthropic') return messages;
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return messages.map((message, index) =>
    index === messages.length - 1 ? { ...message, providerOptions } : message,
  );
}

function modelOf(
  settings: ModelSettings,
  env: Readonly<Environment>,
  fetcher: typeof fetch,
  quirks: Quirks,
): Model {
  const { type, model, reasoningEffort, contextTokens = OLLAMA_CONTEXT_TOKENS } = settings;
  const access = { baseURL: addressOf(settings, env), apiKey: keyOf(settings, env), fetch: fetcher };
  if (type === 'anthropic') return createAnthropic(access)(model);
  if (type === 'openai') return createOpenAI(access).responses(model);
  if (type === 'azure') return createAzure(access).responses(model);
  if (type === 'ollama')
    return ollamaModel({
      address: access.baseURL,
      model,
      key: access.apiKey,
      contextTokens,
      reasoningEffort,
      fetch: fetcher,
    });
  // OpenAI's newer models refuse the old name, and other servers ignore the new one.
  const isNewName = quirks.wantsCompletionTokens || new URL(access.baseURL).hostname === 'api.openai.com';
  return createOpenAICompatible({
    ...access,
    name: COMPATIBLE,
    fetch: withoutBlankCalls(fetcher),
    includeUsage: true,
    supportsStructuredOutputs: true,
    transformRequestBody: ({ max_tokens: most, ...body }: Values) => ({
      ...body,
      [isNewName ? 'max_completion_tokens' : 'max_tokens']: most,
    }),
  })(model);
}

function optionsOf({ type, reasoningEffort }: ModelSettings): ProviderOptions {
  if (type === 'anthropic')
    return {
      anthropic:
        reasoningEffort === 'none' ? { thinking: { type: 'disabled' } } : { effort: reasoningEffort },
    };
  if (type !== 'openai' && type !== 'azure')
    return { [COMPATIBLE]: { strictJsonSchema: false, reasoningEffort } };
  // Nothing is stored with the provider, so reasoning travels encrypted. A deployment's name does not tell that it reasons.
  const forceReasoning = reasoningEffort === undefined ? undefined : true;
  return { [type]: { store: false, strictJsonSchema: false, reasoningEffort, forceReasoning } };
}

/** A schema without what makes llama.cpp and Ollama fail. The whole of it is checked here afterwards. */
function forServers(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(forServers);
  if (typeof schema !== 'object' || schema === null) return schema;
  const isRisky = ([key, value]: [string, unknown]) =>
    (key === 'pattern' && typeof value === 'string') ||
    (/^(min|max)(Length|Items)$/.test(key) && typeof value === 'number' && value > LARGEST_BOUND);
  const entries = Object.entries(schema).filter((entry) => !isRisky(entry));
  return Object.fromEntries(entries.map(([key, value]) => [key, forServers(value)]));
}
