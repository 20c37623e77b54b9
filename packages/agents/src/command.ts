import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Agent } from '#core';

export interface CommandAgentSettings {
  type: 'command';
  command: readonly string[];
  env?: Record<string, string>;
}

/** Any program: it gets the prompt on stdin, may edit files, answers on stdout and exits 0 on success. */
export function commandAgent({ command, env }: CommandAgentSettings, workspace: string): Agent {
  return {
    async ask({ prompt }, context) {
      const words = command.map((word) => fromWorkspace(word, context.cwd, workspace));
      const { stdout } = await context.run(words, { input: prompt, env });
      return { text: stdout.replace(/\r?\n$/, '') };
    },
  };
}

/** The agent starts in a project, but is configured once for the workspace: `tools/agent.mjs` must be found from each. */
function fromWorkspace(word: string, cwd: string, workspace: string): string {
  const isPath = /[./]/.test(word) && !isAbsolute(word) && !word.startsWith('-');
  return isPath && !existsSync(join(cwd, word)) && existsSync(join(workspace, word))
    ? join(workspace, word)
    : word;
}
