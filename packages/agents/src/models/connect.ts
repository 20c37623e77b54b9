import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { wrapLanguageModel } from 'ai';
import type { Environment, Values } from '#core';
import { type Model, ollamaModel } from './ollama';
import { addressOf, keyOf, type ModelSettings } from './settings';

const CONTEXT_TOKENS = 16_384;
/** A server turns a bound into as many rules of a grammar, and fails on a large one. */
const LARGEST_BOUND = 100;

/** The model of these settings. With a schema, the server is asked to hold its answer to that. */
export function connect(
  settings: ModelSettings,
  env: Readonly<Environment>,
  fetcher: typeof fetch,
  schema?: Values,
): Model {
  const { type, model: name, contextTokens = CONTEXT_TOKENS } = settings;
  const [baseURL, apiKey] = [addressOf(settings, env), keyOf(settings, env)];
  if (type === 'anthropic') return createAnthropic({ baseURL, apiKey, fetch: fetcher })(name);
  const model =
    type === 'ollama'
      ? ollamaModel({ address: baseURL, model: name, key: apiKey, contextTokens, fetch: fetcher })
      : createOpenAICompatible({
          name: 'server',
          baseURL,
          apiKey,
          fetch: fetcher,
          includeUsage: true,
          supportsStructuredOutputs: true,
          // OpenAI's newer models refuse the old name, and other servers ignore the new one.
          transformRequestBody: ({ max_tokens: most, ...body }: Values) => ({
            ...body,
            [new URL(baseURL).hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens']: most,
          }),
        })(name);
  if (!schema) return model;
  const asked = {
    responseFormat: { type: 'json', schema: forServers(schema) as object } as const,
    providerOptions: { server: { strictJsonSchema: false } },
  };
  return wrapLanguageModel({
    model,
    middleware: {
      specificationVersion: 'v3',
      transformParams: ({ params }) => Promise.resolve({ ...params, ...asked }),
    },
  });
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
