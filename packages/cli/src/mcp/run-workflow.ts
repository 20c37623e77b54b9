import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { treePath, UsageError } from '#disk';
import type { RunView } from '#report';
import { outlineOf, tool } from './tools';

/** It runs in a process of its own, where nothing that a task prints can reach the protocol's stream. */
export const runWorkflow = tool({
  name: 'run_workflow',
  description: 'Runs a workflow file of this workspace. Its edits are kept only if its checks pass.',
  input: z.object({
    file: z.string().describe("From the workspace's root."),
    folder: z
      .string()
      .default('.')
      .describe("Where it runs, from the workspace's root, such as a project's."),
    inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).default({}),
  }),
  async answer({ file, folder, inputs }, { workspace }, signal) {
    const inside = (path: string) => {
      const real = existsSync(resolve(workspace, path)) && realpathSync.native(resolve(workspace, path));
      if (!real || treePath(workspace, real) === undefined)
        throw new UsageError(`"${path}" is not in this workspace.`);
      return real;
    };
    const flags = Object.entries(inputs).map(([name, value]) => `--input=${name}=${value}`);
    const args = [join(__dirname, '../main.js'), 'run', '--json', ...flags, inside(file)];
    const printed = await new Promise<string>((done) => {
      const options = { cwd: inside(folder), maxBuffer: Infinity };
      const child = execFile(process.execPath, args, options, (error, stdout) => {
        signal.removeEventListener('abort', stop);
        done(stdout || JSON.stringify({ error: { message: error?.message } }));
      });
      // The run rolls back, and then ends by itself.
      const stop = () => child.kill('SIGTERM');
      signal.addEventListener('abort', stop);
      child.stdin?.end();
    });
    const view = JSON.parse(printed) as RunView;
    if (!view.runId) throw new Error(view.error?.message);
    return outlineOf(view);
  },
});
