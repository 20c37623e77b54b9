import { type AgentSettings } from '#config';
import { type Environment, noteSecrets } from '#core';
import { type Agent, AgentError } from '../contract';
import type { FoundAgent } from '../found-agent';
import { findProgram } from '../programs';
import type { Surroundings } from '../surroundings';
import { keyFault, keyOf, type ModelSettings } from './settings';
import type * as Conversation from './conversation';
import type * as Probe from './probe';

function modelAgent(settings: ModelSettings, around: Surroundings): Agent {
  return {
    about: { model: settings.model },
    async ask(request, context) {
      const fault = keyFault(settings, context.env);
      if (fault) throw new AgentError(fault, { permanent: true });
      noteSecrets({ API_KEY: keyOf(settings, context.env) });
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- the AI SDK is heavy
      const { converse } = require('./conversation') as typeof Conversation;
      return { text: await converse(settings, around, request, context) };
    },
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- so is its HTTP client
    check: (context) => (require('./probe') as typeof Probe).probe(settings, context),
  };
}

export const modelAdapters = {
  ollama: modelAgent,
  'openai-compatible': modelAgent,
  openai: modelAgent,
  azure: modelAgent,
  anthropic: modelAgent,
};

export function isModel(settings: AgentSettings): settings is ModelSettings {
  return settings.type in modelAdapters;
}

export function findModelServers(env: Environment): FoundAgent[] {
  const model = '<a model>';
  const compatible = (baseUrl: string) => ({ type: 'openai-compatible', baseUrl, model });
  const programs = [
    ['ollama', 'ollama', { type: 'ollama', model }],
    ['llama', 'llama-server', compatible('http://127.0.0.1:8080/v1')],
    ['lm-studio', 'lms', compatible('http://127.0.0.1:1234/v1')],
    ['vllm', 'vllm', compatible('http://127.0.0.1:8000/v1')],
  ] as const;
  const keys = [
    ['anthropic', 'ANTHROPIC_API_KEY', { type: 'anthropic', model }],
    ['openai', 'OPENAI_API_KEY', { type: 'openai', model }],
  ] as const;
  return [
    ...programs.flatMap(([name, program, settings]) =>
      findProgram(program, env) ? { name, sign: `${program} is on the PATH`, settings } : [],
    ),
    ...keys.flatMap(([name, variable, settings]) =>
      env[variable] ? { name, sign: `${variable} is set`, settings } : [],
    ),
  ];
}
