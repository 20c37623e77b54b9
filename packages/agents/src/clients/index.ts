import type { Environment } from '#core';
import type { Agent } from '../contract';
import type { FoundAgent } from '../found-agent';
import { findProgram } from '../programs';
import type { Surroundings } from '../surroundings';
import { claude } from './claude';
import type { Client, ClientSettings } from './client';
import { codex } from './codex';
import { drive } from './drive';
import { gemini } from './gemini';
import { opencode } from './opencode';

const adapterOf =
  (client: Client) =>
  (settings: ClientSettings, around: Surroundings): Agent => ({
    about: { model: settings.model },
    ask: (request, context) => drive(client, settings, around, request, context),
    async check(context) {
      const { type, command = [type], env } = settings;
      const { exitCode, startError, output } = await context.run([...command, '--version'], {
        env,
        reject: false,
      });
      const version = /\d+\.\d+\.\d+/.exec(output)?.[0];
      if (exitCode === 0)
        return { ok: true, detail: `${type} ${version ?? ''} starts. Its login is not tried` };
      return {
        ok: false,
        detail: startError ?? `${type} --version fails: ${output.trim().split('\n').at(-1)}`,
      };
    },
  });

export const clientAdapters = {
  claude: adapterOf(claude),
  codex: adapterOf(codex),
  gemini: adapterOf(gemini),
  opencode: adapterOf(opencode),
};

export function findClients(env: Environment): FoundAgent[] {
  return Object.keys(clientAdapters)
    .filter((type) => findProgram(type, env))
    .map((type) => ({ name: type, sign: `${type} is on the PATH`, settings: { type } }));
}
