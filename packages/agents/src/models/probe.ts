import type { TaskContext } from '#core';
import { messageOf } from '#disk';
import type { AgentHealth } from '../contract';
import { openNetwork } from './network';
import { addressOf, headersOf, keyFault, keyOf, type ModelSettings } from './settings';

const PATIENCE_MS = 10_000;

/** Asks the server for its models, which costs nothing. */
export async function probe(settings: ModelSettings, { env, signal }: TaskContext): Promise<AgentHealth> {
  const { type, model, apiKeyEnv } = settings;
  const fault = keyFault(settings, env);
  if (fault) return { ok: false, detail: fault };
  const address = addressOf(settings, env);
  const key = keyOf(settings, env);
  const headers: Record<string, string> = {};
  if (type === 'anthropic') Object.assign(headers, { 'x-api-key': key, 'anthropic-version': '2023-06-01' });
  else if (type === 'azure') headers['api-key'] = key ?? '';
  else if (key) headers.authorization = `Bearer ${key}`;

  const network = openNetwork(env);
  let response;
  let body: { models?: unknown; data?: unknown };
  try {
    response = await network.fetch(address + (type === 'ollama' ? '/api/tags' : '/models'), {
      headers: { ...headers, ...headersOf(settings, env) },
      redirect: 'error',
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    });
    body = Object(await response.json().catch(() => undefined)) as typeof body;
  } catch (error) {
    return {
      ok: false,
      detail: `${address} cannot be reached: ${messageOf((error as Error).cause ?? error)}`,
    };
  } finally {
    network.close();
  }
  if ([401, 403].includes(response.status))
    return {
      ok: false,
      detail: `${address} ${key ? `refuses the key in ${apiKeyEnv}` : 'wants a key: set "apiKeyEnv"'}`,
    };
  const listed = type === 'ollama' ? body.models : body.data;
  if (!response.ok || !Array.isArray(listed))
    return {
      ok: false,
      detail: `${address} lists no models (status ${response.status}). Is "baseUrl" right?`,
    };

  const names = listed.map((entry: { id?: unknown; name?: unknown } | null) =>
    String(entry?.id ?? entry?.name),
  );
  if (names.includes(model) || names.includes(`${model}:latest`))
    return { ok: true, detail: `${address} has ${model}` };
  if (type === 'ollama')
    return { ok: false, detail: `${address} has no ${model}. Get it: ollama pull ${model}` };
  // llama.cpp ignores the name, and an API may know an alias that it does not list.
  return {
    ok: true,
    detail: `${address} answers, but does not list ${model}. It has: ${names.slice(0, 5).join(', ')}`,
  };
}
