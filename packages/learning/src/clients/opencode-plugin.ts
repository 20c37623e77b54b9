/** opencode has no hook commands. This plugin hands its events to ours, and adds what that answers. */
export function pluginSource(hook: string): string {
  return `// Written by "knack hooks install opencode", for nx-knack.
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const hook = resolve(fileURLToPath(new URL('../..', import.meta.url)), ${JSON.stringify(hook)});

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
