import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { listKeysOf } from '#config';
import { CommandError, type EngineCommandOptions } from '#core';
import { treePath } from '#disk';
import { tellActivity } from './activity';
import { type Agent, AgentError, type SettingsOf } from './contract';
import { findProgram } from './programs';
import type { Surroundings } from './surroundings';

const TELLING_MS = 1000;

/** Any program: it gets the prompt on stdin, may edit files, answers on stdout and exits 0 on success. */
export function commandAgent(settings: SettingsOf<'command'>, around: Surroundings): Agent {
  const { command, env } = settings;
  const wordsIn = (cwd: string) => command.map((word) => findWord(word, cwd, around));
  return {
    about: {},
    async ask({ prompt, meter }, context) {
      meter.admit();
      meter.spend({ turns: 1 });
      let toldAt = performance.now();
      // All that is known of its work is what it prints.
      function onStdout(chunk: string): void {
        const line = chunk.trimEnd().split('\n').at(-1);
        if (!line || !chunk.endsWith('\n') || performance.now() - toldAt < TELLING_MS) return;
        toldAt = performance.now();
        tellActivity(context, line);
      }
      const options: EngineCommandOptions = { input: prompt, env, keys: listKeysOf(settings), onStdout };
      try {
        const { stdout } = await context.run(wordsIn(context.cwd), options);
        return { text: stdout.replace(/\r?\n$/, '') };
      } catch (cause) {
        if (!(cause instanceof CommandError)) throw cause;
        const permanent = cause.result.startError !== undefined;
        throw new AgentError(cause.message, { permanent, digest: cause.digest, cause });
      }
    },
    check(context) {
      const [program = '', ...args] = wordsIn(context.cwd);
      const found = findProgram(program, { ...context.env, ...env }, context.cwd);
      const script = args.slice(0, 1).find((word) => /^[^-\s]\S*\.([cm]?[jt]s|py|sh|rb)$/.test(word));
      if (!found) return Promise.resolve({ ok: false, detail: `${program} was not found` });
      if (script && !existsSync(resolve(context.cwd, script)))
        return Promise.resolve({ ok: false, detail: `${script} is not in the workspace's root` });
      return Promise.resolve({ ok: true, detail: `${found} is there` });
    },
  };
}

/**
 * The agent starts in a project, but is configured once for the workspace: `tools/agent.mjs` must be found from each.
 * In a copy it runs the copy's script, and `../agent.mjs` is found only from the user's tree.
 */
function findWord(word: string, cwd: string, { workspace, origin = workspace }: Surroundings): string {
  const inOrigin = isAbsolute(word) ? treePath(origin, word) : undefined;
  if (inOrigin !== undefined && existsSync(join(workspace, inOrigin))) return join(workspace, inOrigin);
  const isPath = /[./]/.test(word) && !isAbsolute(word) && !word.startsWith('-');
  if (!isPath || existsSync(join(cwd, word))) return word;
  const folders = [workspace, join(origin, relative(workspace, cwd)), origin];
  return folders.map((folder) => join(folder, word)).find(existsSync) ?? word;
}
