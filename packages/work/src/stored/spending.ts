import { type AgentAbout, type Spent, totalOf } from '#agents';
import { spendingLogOf } from '#workflow';

export interface Spending {
  /** Absent if no agent was called. */
  spent?: Spent;
  /** Who was called, with the settings that shape an answer. */
  agents: (AgentAbout & { agent: string })[];
}

/** What the agents of some runs of one invocation used, with those of the runs nested in them. */
export function spendingOf(stateDir: string, runIds: readonly string[]): Spending {
  const entries = (runIds[0] ? spendingLogOf(stateDir, runIds[0]).entries() : []).filter(({ run }) =>
    runIds.some((id) => run === id || run.startsWith(`${id}.`)),
  );
  const spent = totalOf(entries);
  const called = entries.filter(({ turns }) => turns);
  const agents = new Map(
    called.map(({ agent, model, temperature, seed }) => [agent, { agent, model, temperature, seed }]),
  );
  return { spent: spent.calls > 0 ? spent : undefined, agents: [...agents.values()] };
}
