import type { z } from 'zod';
import type { Environment } from '#core';
import type { AgentRequest, SettingsOf, Usage } from '../contract';
import { type Tokens } from '../price';
import type { Surroundings } from '../surroundings';

export type ClientSettings = SettingsOf<'claude' | 'codex' | 'gemini' | 'opencode'>;

/** A coding program that can run with no terminal: how to start it, and how to read what it prints. */
export interface Client<Event = unknown> {
  launch(job: ClientRequest): { args: string[]; env?: Environment };
  /** Each line of its stdout that is JSON and fits this is an event. */
  event: z.ZodType<Event>;
  read(event: Event, transcript: Transcript): void;
}

export interface ClientRequest extends AgentRequest, Surroundings {
  /** The shell commands that the workflow allows, and each simple command in them. */
  scripts: string[];
  env: Readonly<Environment>;
  cwd: string;
  /** The folders that it may edit in, beside its own. */
  folders: string[];
  /** Writes a file for it to read, and gives the path. */
  file(name: string, text: string): string;
}

/** What its events have told so far. */
export interface Transcript {
  text: string;
  /** It has said that its work is over. */
  ended: boolean;
  failure?: string;
  /** The failure would befall any request. */
  permanent?: boolean;
  /** The tools that it tried and was not allowed. */
  refused: string[];
  /** All that it has used since it started. */
  usage: Usage & Tokens;
  /** For the person who watches. */
  uses(tool: string, input?: unknown): void;
  /** It has called a tool, and so is about to ask its model again. */
  goesOn(): void;
}

export function defineClient<Event>(client: Client<Event>): Client {
  return client as Client;
}

export function add(usage: Usage & Tokens, more: Usage & Tokens): void {
  for (const key of [
    'inputTokens',
    'outputTokens',
    'cacheReadTokens',
    'cacheWriteTokens',
    'usd',
    'turns',
  ] as const)
    if (more[key] !== undefined) usage[key] = (usage[key] ?? 0) + more[key];
}
