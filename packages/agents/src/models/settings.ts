import { variablesIn } from '#config';
import type { Environment } from '#core';
import type { SettingsOf } from '../contract';

export type ModelSettings = SettingsOf<'ollama' | 'openai-compatible' | 'openai' | 'azure' | 'anthropic'>;

export const MAX_OUTPUT_TOKENS = 8192;
export const OLLAMA_CONTEXT_TOKENS = 16_384;

/** The address that the server's paths start at, with no slash at its end. */
export function addressOf({ type, baseUrl }: ModelSettings, env: Readonly<Environment>): string {
  const given = baseUrl?.replace(/\/+$/, '');
  if (type === 'ollama')
    return (given ?? ollamaHost(env.OLLAMA_HOST || '127.0.0.1')).replace(/\/(v1|api)$/, '');
  if (type === 'anthropic') return (given ?? 'https://api.anthropic.com').replace(/(\/v1)?$/, '/v1');
  if (type === 'azure') return (given ?? '').replace(/(\/openai(\/v1)?)?$/, '/openai/v1');
  return given ?? 'https://api.openai.com/v1';
}

/** Ollama lets its variable leave out the scheme and the port. */
function ollamaHost(host: string): string {
  return host.includes('://')
    ? host.replace(/\/+$/, '')
    : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`;
}

/** Why the key cannot be used, if it cannot. The message never holds the key. */
export function keyFault(
  { apiKeyEnv, headers }: ModelSettings,
  env: Readonly<Environment>,
): string | undefined {
  const unfit = variablesIn(headers).find((name) => !/^[ -~]+$/.test(env[name]?.trim() ?? ''));
  if (unfit) return `the variable ${unfit}, which "headers" names, is not set to one line of text`;
  if (apiKeyEnv === undefined) return undefined;
  const key = env[apiKeyEnv]?.trim();
  if (!key) return `the variable ${apiKeyEnv}, which should hold the key, is not set`;
  return /^[!-~]+$/.test(key) ? undefined : `${apiKeyEnv} holds a space or a character that no key has`;
}

export function keyOf({ apiKeyEnv }: ModelSettings, env: Readonly<Environment>): string | undefined {
  return apiKeyEnv && env[apiKeyEnv]?.trim();
}

export function headersOf(
  { headers = {} }: ModelSettings,
  env: Readonly<Environment>,
): Record<string, string> {
  const filled = (value: string) =>
    value.replace(/\$\{(\w+)\}/g, (_, name: string) => env[name]?.trim() ?? '');
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), filled(value)]),
  );
}
