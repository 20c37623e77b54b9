import type { AgentSettings } from '#config';
import type { Environment } from '#core';
import { clientAdapters, findClients } from './clients';
import { commandAgent } from './command';
import type { Agent } from './contract';
import type { FoundAgent } from './found-agent';
import { findModelServers, modelAdapters } from './models';
import { personAgent } from './person';
import type { Surroundings } from './surroundings';

export { Account, type Allowance, describeLimits, type Limits, OverBudget } from './budget/account';
export { SpendingLog, type Spent, totalOf } from './budget/spending-log';
export { ToolError, Workspace } from './models/workspace';
export { isModel } from './models';
export { findProgram } from './programs';

const adapters = { command: commandAgent, person: personAgent, ...modelAdapters, ...clientAdapters };

export function createAgent(settings: AgentSettings, around: Surroundings): Agent {
  const adapter = adapters[settings.type] as (settings: AgentSettings, around: Surroundings) => Agent;
  return adapter(settings, around);
}

/** The agents that this machine seems to have. Finding one is not consent to start it. */
export function findAgents(env: Environment): FoundAgent[] {
  return [...findModelServers(env), ...findClients(env)];
}
export { chooseAgents, howToName, type NamedAgent, wordsOfAgents } from './choose';
export {
  type AgentAbout,
  type AgentCommand,
  AgentError,
  type AgentHealth,
  type AgentRequest,
} from './contract';
