/** opencode has no hook commands. This plugin hands its events to ours, and adds what that answers. */
export function pluginSource(hook: string, workspace: string): string {
  return `// Written by "knack hooks install opencode", for nx-knack.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('../..', import.meta.url));
const path = ${JSON.stringify(hook)};
// A fresh git worktree has no packages, so there the main checkout's are used.
const gitFolder = () => String(spawnSync('git', ['rev-parse', '--git-common-dir'], { cwd: here }).stdout).trim();
const hook = existsSync(resolve(here, path)) ? resolve(here, path) : resolve(here, gitFolder(), '..', ${JSON.stringify(workspace)}, path);

export const Knack = async ({ directory: cwd }) => {
  const tell = (payload) =>
    new Promise((done) => {
      const child = spawn('node', [hook, 'opencode'], { cwd, stdio: ['pipe', 'pipe', 'ignore'], timeout: 10_000 });
      let answer = '';
      child.stdout.on('data', (chunk) => (answer += chunk));
      child.on('error', () => done('')).on('close', () => done(answer));
      child.stdin.on('error', () => {}).end(JSON.stringify({ cwd, ...payload }));
    })
      .then((answer) => answer && JSON.parse(answer).hookSpecificOutput.additionalContext)
      .catch(() => '');
  let briefing;
  return {
    'chat.message': async (input, output) => void (await tell({ input, output })),
    'tool.execute.after': async (input, output) => {
      const context = /^(bash|edit|write|apply_patch|task)$/.test(input.tool) && (await tell({ input, output }));
      if (context) output.output += '\\n\\n' + context;
    },
    'experimental.chat.system.transform': async (_, output) => {
      const context = await (briefing ??= tell({ hook_event_name: 'SessionStart' }));
      if (context) output.system.push(context);
    },
  };
};
`;
}
