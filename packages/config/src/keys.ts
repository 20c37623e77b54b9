import type { Config } from './config';

/** Takes the agents' keys out of an environment. A check runs code that a model may have written. */
export function withoutKeys({ agents }: Config): Record<string, undefined> {
  const names = Object.values(agents).flatMap((settings) => [
    ...('apiKeyEnv' in settings && settings.apiKeyEnv ? [settings.apiKeyEnv] : []),
    ...variablesIn('headers' in settings ? settings.headers : undefined),
  ]);
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** The variables that some headers name, as `${NAME}`. */
export function variablesIn(headers: Record<string, string> = {}): string[] {
  return Object.values(headers).flatMap((value) =>
    Array.from(value.matchAll(/\$\{(\w+)\}/g), ([, name = '']) => name),
  );
}
