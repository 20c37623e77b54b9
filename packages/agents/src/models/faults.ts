import { APICallError } from 'ai';
import { hasCode, messageOf } from '#disk';
import type { ModelSettings } from './settings';

const OVERFLOW = /context (length|size|window)|prompt is too long/i;

/** What went wrong, whether it may pass, and whether it would befall any request. */
export function classifyFault(error: unknown, { type, model, apiKeyEnv }: ModelSettings) {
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
    return { message: 'cannot be reached. Start the server, or mend "baseUrl"', permanent: true };
  const said = messageOf(error).replace(/\s+/g, ' ').trim() || responseBody || 'no reason given';
  if (status < 300) return { message: `failed: ${said.slice(0, 400)}`, retryable: true };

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
    retryable: (status === 408 || status === 429 || status >= 500) && !OVERFLOW.test(said),
    permanent: [401, 403, 404].includes(status),
    waitMs: Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs),
  };
}
