import { APICallError } from 'ai';
import { hasCode, messageOf } from '#disk';
import type { ModelSettings } from './settings';

const OVERFLOW = /context[ _](length|size|window|limit)|prompt is too long|max_model_len/i;
const NO_QUOTA = /insufficient[_ ](quota|balance|credits)|credit balance is too low|billing_hard_limit/i;
const NO_TOOLS = /does not support tools|support tool use|tool.{0,30}(requires|not supported)/i;

/** What went wrong, whether it may pass, and whether it would befall any request. */
export function classifyFault(error: unknown, settings: ModelSettings) {
  const {
    statusCode: status = 200,
    responseHeaders = {},
    responseBody = '',
  } = APICallError.isInstance(error) ? error : {};
  const causes = [error];
  for (const one of causes)
    if (typeof one === 'object' && one && 'cause' in one && one.cause && causes.length < 5)
      causes.push(one.cause);
  if (causes.some((cause) => hasCode(cause, 'ECONNREFUSED', 'ENOTFOUND')))
    return {
      message: 'cannot be reached. Start the server, or mend "baseUrl" or the proxy',
      permanent: true,
    };

  const said = wordsOf(error).replace(/\s+/g, ' ').trim() || responseBody || 'no reason given';
  // An error within a stream is the server's own object.
  const all = `${said} ${responseBody} ${error instanceof Error ? '' : JSON.stringify(error)}`;
  const hasNoQuota = status === 402 || NO_QUOTA.test(all);
  const advice = hasNoQuota ? 'The account has no credit left' : adviceOn(status, all, settings);
  const after = responseHeaders['retry-after'] ?? '';
  const waitMs = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  const mayPass = status < 300 || status === 408 || status === 429 || status >= 500;
  return {
    message: `${status < 300 ? 'failed' : `answered ${status}`}: ${said.slice(0, 400).replace(/\.$/, '')}${advice ? `. ${advice}` : ''}`,
    retryable: mayPass && !hasNoQuota && !OVERFLOW.test(all) && !NO_TOOLS.test(said),
    permanent: hasNoQuota || [401, 403, 404].includes(status),
    waitMs: Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs),
  };
}

export function refusesTools(error: unknown): boolean {
  return NO_TOOLS.test(messageOf(error));
}

export function wordsOf(error: unknown): string {
  const { error: inner, response } = Object(error) as { error?: unknown; response?: { error?: unknown } };
  return messageOf(inner ?? response?.error ?? error);
}

function adviceOn(
  status: number,
  said: string,
  { type, model, apiKeyEnv }: ModelSettings,
): string | undefined {
  if (OVERFLOW.test(said))
    return `The prompt does not fit: ${type === 'ollama' ? 'raise "contextTokens"' : 'give the model a larger context, lower "maxOutputTokens"'}, or ask for less`;
  if (type === 'openai-compatible' && /\/v1\/responses|tools with reasoning_effort/.test(said))
    return 'Set "type" to "openai"';
  if (NO_TOOLS.test(said)) return 'Set "tools" to "text"';
  if (status === 401 || status === 403)
    return `Check ${apiKeyEnv ? `the key in ${apiKeyEnv}` : 'whether it needs "apiKeyEnv"'}`;
  if (status === 404)
    return type === 'ollama' ? `Get the model: ollama pull ${model}` : 'Check "model" and "baseUrl"';
  if (status !== 400) return undefined;
  if (/temperature/.test(said)) return 'Remove "temperature"';
  if (/effort|support thinking/.test(said)) return 'Change "reasoningEffort"';
  return /max_(\w+_)?tokens/.test(said) ? 'Change "maxOutputTokens"' : undefined;
}
