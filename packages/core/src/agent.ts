import type { TaskContext } from './task';

/** Whatever turns a prompt into an answer or edits. */
export interface Agent {
  /** Edits, if any, are made in `context.cwd`. Throws if the agent fails. */
  ask(request: AgentRequest, context: TaskContext): Promise<AgentAnswer>;
}

export interface AgentRequest {
  /** Already scrubbed of secrets. */
  prompt: string;
}

export interface AgentAnswer {
  text: string;
}
