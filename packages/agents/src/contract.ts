import type { AgentSettings } from '#config';
import type { TaskContext, Values } from '#core';

/** Whatever turns a prompt into an answer or edits. */
export interface Agent {
  /** Recorded with all that it spends, so that a result can be reproduced. */
  readonly about: AgentAbout;
  /**
   * Edits, if any, are made in `context.cwd`. Throws an `AgentError` if the agent fails. When `context.signal`
   * aborts it stops, and leaves nothing running.
   */
  ask(request: AgentRequest, context: TaskContext): Promise<AgentAnswer>;
  /** Whether it could be asked now. It spends nothing, changes nothing, and does not throw. */
  check(context: TaskContext): Promise<AgentHealth>;
}

export interface AgentAbout {
  model?: string;
  temperature?: number;
  seed?: number;
}

export interface AgentRequest {
  /** Already scrubbed of secrets. It says all that must be said, also that the answer must fit `schema`. */
  prompt: string;
  /** False asks for an answer alone, and the agent is given no means to edit. */
  edits: boolean;
  /** Where it may edit: the folders that hold it all, and the exact test. Default: anywhere in the workspace. */
  writes?: { folders: readonly string[]; contains(file: string): boolean };
  /** The prompt holds all that it needs, so it is given no tools. */
  toolless?: boolean;
  /** Absolute paths of the files that bear on the prompt, for an agent that cannot look for itself. */
  files?: readonly string[];
  /** A JSON schema for the answer, to hand to an agent that can use one. The caller validates. */
  schema?: Values;
  /** The only commands that it may run. */
  commands?: readonly AgentCommand[];
  meter: Meter;
  /** Set when a person has done what this request asked, with what they said. */
  done?: { answer?: string };
}

export interface AgentCommand {
  /** Letters, digits, "_" and "-". The task's checks are "checks". */
  name: string;
  /** The shell commands that it stands for, for an agent that has a shell of its own. */
  scripts: readonly string[];
  /** Runs it with no key in its environment. A failure is a result; `report` is scrubbed and short. */
  run(): Promise<{ passed: boolean; report: string }>;
}

interface AgentAnswer {
  /** The final answer. If there is a schema, it should be or hold the JSON. */
  text: string;
}

export interface AgentHealth {
  ok: boolean;
  /** One line: what was found, or what is wrong and what to do. */
  detail: string;
}

/** What is not known is absent, and never zero. */
export interface Usage {
  /** With those read from or written to a prompt cache. */
  inputTokens?: number;
  outputTokens?: number;
  usd?: number;
  /** Requests to a model. */
  turns?: number;
}

/** Holds an agent to its budgets. Time is not here: it ends by the abort signal. */
export interface Meter {
  /** The least that any budget leaves. Absent means no limit. */
  left(): { tokens?: number; usd?: number; turns?: number };
  /** Throws if a budget is used up. An agent calls it before each request that it can hold back. */
  admit(): void;
  /** Adds to what was spent. An agent calls it as soon as it knows, also for a call that then fails. */
  spend(usage: Usage & AgentAbout): void;
}

/** The agent did not do its job. The message gives the cause, and what to do if that is known. */
export class AgentError extends Error {
  override name = 'AgentError';

  constructor(
    message: string,
    /** `permanent` says that asking again cannot help, as with a missing key or program. */
    readonly details: { permanent?: boolean; digest?: string; cause?: unknown } = {},
  ) {
    super(message, { cause: details.cause });
  }

  get digest(): string | undefined {
    return this.details.digest;
  }
}

/** The settings of some types of agent, as the configuration's schema defines them. */
export type SettingsOf<Type extends AgentSettings['type']> = Extract<AgentSettings, { type: Type }>;
