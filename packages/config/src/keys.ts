import type { Config } from './config';

/** Takes the agents' keys out of an environment. A check runs code that a model may have written. */
export function withoutKeys({ agents }: Config): Record<string, undefined> {
  const names = Object.values(agents).flatMap(
    (settings) => ('apiKeyEnv' in settings && settings.apiKeyEnv) || [],
  );
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
