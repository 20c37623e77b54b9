// What a job needs for the configured agents: their secrets, and the coding programs.
import { type AgentSettings, type ClientType, type Config, isClientType, listKeysOf } from '#config';

const PACKAGES: Record<ClientType, string> = {
  claude: '@anthropic-ai/claude-code',
  codex: '@openai/codex',
  gemini: '@google/gemini-cli',
  opencode: 'opencode-ai',
};

/** opencode takes the key of its model's provider, which is `<PROVIDER>_API_KEY` for most. */
const GOOGLE_KEY_FOR_OPENCODE = 'GOOGLE_GENERATIVE_AI_API_KEY';

export interface AgentNeeds {
  /** The variables that hold the agents' keys. */
  keys: string[];
  /** The npm packages of the coding programs. */
  programs: string[];
}

export function findAgentNeeds(config: Config): AgentNeeds {
  const agents = Object.values(config.agents);
  return {
    keys: [...new Set(agents.flatMap(listSecrets))],
    programs: [...new Set(agents.flatMap(listPackages))],
  };
}

/** A coding program needs only one of the keys that it can use. */
function listSecrets(settings: AgentSettings): string[] {
  const keys = listKeysOf(settings);
  if (!isClientType(settings.type)) return keys;
  const provider = settings.type === 'opencode' ? settings.model?.split('/')[0] : undefined;
  const providerKey = provider === 'google' ? GOOGLE_KEY_FOR_OPENCODE : `${provider?.toUpperCase()}_API_KEY`;
  return keys.includes(providerKey) ? [providerKey] : keys.slice(0, 1);
}

/** A program with a `command` of its own is the repository's to provide. */
function listPackages(settings: AgentSettings): string[] {
  const { type } = settings;
  if (!isClientType(type)) return [];
  const program = 'command' in settings ? settings.command?.[0] : undefined;
  return program === undefined || program === type ? [PACKAGES[type]] : [];
}
