import type { Agent } from '#core';
import { commandAgent, type CommandAgentSettings } from './command';

type Settings = CommandAgentSettings;

const adapters: {
  [Type in Settings['type']]: (settings: Settings & { type: Type }, workspace: string) => Agent;
} = {
  command: commandAgent,
};

/** `workspace` is the root of the workspace that the agent works in, which may be a copy. */
export function createAgent(settings: Settings, workspace: string): Agent {
  return adapters[settings.type](settings, workspace);
}
