import { type AgentSettings, CLIENT_KEYS, type Config, InputError, isClientType, suggest } from '#config';
import { CONFIG_FILE } from '#disk';

const EXAMPLE =
  '{ "agents": { "local": { "type": "ollama", "model": "qwen2.5-coder:7b" } }, "defaultAgent": "local" }';

export interface NamedAgent {
  name: string;
  settings: AgentSettings;
}

/** The agents of a task, in order: from `--agent`, its own `using`, or the default. No other is ever started. */
export function chooseAgents(
  using: readonly string[] | undefined,
  { config, agent }: { config: Config; agent?: string },
): NamedAgent[] {
  const known = Object.keys(config.agents);
  const flagged =
    agent === undefined || known.includes(agent)
      ? agent && [agent]
      : agent.split(',').map((name) => name.trim());
  const names = flagged || (using ?? (config.defaultAgent === undefined ? [] : [config.defaultAgent]));
  return names.map((name) => {
    const settings = known.includes(name) ? config.agents[name] : undefined;
    if (settings) return { name, settings };
    // Only the person at the command line may call for a program that the configuration does not name.
    if (flagged && isClientType(name)) return { name, settings: { type: name } };
    throw new InputError(
      `${CONFIG_FILE} has no agent "${name}".${suggest(name, known) || ` Add it, as in: ${EXAMPLE}`}`,
    );
  });
}

/** How to name an agent, for a task that has none. */
export function howToName({ agents }: Config): string {
  const [first] = Object.keys(agents);
  return first === undefined
    ? `Add one to ${CONFIG_FILE}, as in ${EXAMPLE}, or pass --agent with one of: ${Object.keys(CLIENT_KEYS).join(', ')}.`
    : `Pass --agent=${first}, or set "defaultAgent" in ${CONFIG_FILE}.`;
}

/** The words by which the agents join the cache key. */
export function wordsOfAgents({ agents }: Config): string[] {
  return [CONFIG_FILE, ...Object.values(agents).flatMap((one) => ('command' in one && one.command) || [])];
}
