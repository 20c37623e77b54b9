// Which environment variables hold the agents' keys.
import type { AgentSettings, Config } from './config';

/** Where each coding program looks for a key. The first is the usual one. */
export const CLIENT_KEYS = {
  claude: [
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'ANTHROPIC_FOUNDRY_API_KEY',
    'AWS_BEARER_TOKEN_BEDROCK',
  ],
  codex: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  gemini: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  opencode: [
    'OPENCODE_API_KEY',
    'ANTHROPIC_API_KEY',
    'OPENAI_API_KEY',
    'AZURE_API_KEY',
    'GEMINI_API_KEY',
    'GOOGLE_API_KEY',
    'GOOGLE_GENERATIVE_AI_API_KEY',
    'OPENROUTER_API_KEY',
    'DEEPSEEK_API_KEY',
    'GROQ_API_KEY',
    'MISTRAL_API_KEY',
    'XAI_API_KEY',
    'AWS_BEARER_TOKEN_BEDROCK',
  ],
};

export type ClientType = keyof typeof CLIENT_KEYS;

export function isClientType(name: string): name is ClientType {
  return Object.hasOwn(CLIENT_KEYS, name);
}

/** The variables in which an agent may have its key. */
export function listKeysOf(settings: AgentSettings): string[] {
  const inHeaders = variablesIn('headers' in settings ? settings.headers : undefined);
  if ('apiKeyEnv' in settings && settings.apiKeyEnv) return [settings.apiKeyEnv, ...inHeaders];
  if (settings.type === 'command') return listKeysOfWrapped(settings.command);
  return isClientType(settings.type) ? CLIENT_KEYS[settings.type] : inHeaders;
}

/** Those of every configured agent, and of the coding programs that `--agent` names. */
export function listKeysInUse({ agents }: Config, agentFlag = ''): string[] {
  const flagged = agentFlag.split(',').map((name) => name.trim());
  const unconfigured = flagged.filter(isClientType).filter((type) => !Object.hasOwn(agents, type));
  const inUse = [...Object.values(agents), ...unconfigured.map((type) => ({ type }))];
  return [...new Set(inUse.flatMap(listKeysOf))];
}

/** Takes the agents' keys out of an environment, also those of coding programs that are not in use. */
export function withoutAnyKeys(config: Config): Record<string, undefined> {
  return unset([...listKeysInUse(config), ...Object.values(CLIENT_KEYS).flat()]);
}

/** The variables that some headers name, as `${NAME}`. */
export function variablesIn(headers: Record<string, string> = {}): string[] {
  return Object.values(headers).flatMap((value) =>
    Array.from(value.matchAll(/\$\{(\w+)\}/g), ([, name = '']) => name),
  );
}

/** A command that starts a coding program, or a script that is named after one, has that program's keys. */
function listKeysOfWrapped(command: readonly string[]): string[] {
  const words = command.flatMap((argument) => argument.split(/[^a-z]+/));
  return [...new Set(words.filter(isClientType).flatMap((type) => CLIENT_KEYS[type]))];
}

function unset(names: string[]): Record<string, undefined> {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
