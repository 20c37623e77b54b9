import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { type Environment } from '#core';
import { readIfThere } from '#disk';
import { add, defineClient } from './client';

const error = z.object({ type: z.string().optional(), message: z.string().optional() }).optional();
const REFUSALS = ['tool_not_registered', 'policy_violation', 'execution_denied', 'path_not_in_workspace'];
const SYSTEM_SETTINGS: Record<string, string> = {
  darwin: '/Library/Application Support/GeminiCli/settings.json',
  win32: 'C:\\ProgramData\\gemini-cli\\settings.json',
};
const STOPS = /loop detected|stopping execution|execution stopped/i;

export const gemini = defineClient({
  launch({ edits, folders, scripts, file, toolless, env, cwd }) {
    // The lowest priority, so that the user's own rules against a command still hold.
    const rules = scripts.map(
      (script) =>
        `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(script)}\ndecision = "allow"\nallowRedirection = ${/[<>]/.test(script)}\npriority = 0\n`,
    );
    const denied = JSON.stringify(toolless ? '*' : ['web_fetch', 'google_web_search']);
    const offline = `[[rule]]\ntoolName = ${denied}\ndecision = "deny"\npriority = 999\n`;
    return {
      args: [
        ...[
          '--output-format',
          'stream-json',
          '--skip-trust',
          '--approval-mode',
          edits ? 'auto_edit' : 'default',
        ],
        ...[...userPolicies(env, cwd), file('policy.toml', [...rules, offline].join('\n'))].flatMap(
          (path) => ['--policy', path],
        ),
        ...folders.flatMap((folder) => ['--include-directories', folder]),
      ],
    };
  },
  event: z.discriminatedUnion('type', [
    z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
    z.object({
      type: z.literal('tool_use'),
      tool_name: z.string().catch('tool'),
      parameters: z.unknown().optional(),
    }),
    z.object({ type: z.literal('tool_result'), tool_id: z.string(), error }),
    z.object({ type: z.literal('error'), severity: z.string().optional(), message: z.string() }),
    z.object({
      type: z.literal('result'),
      status: z.string(),
      error,
      stats: z
        .object({
          input_tokens: z.number(),
          output_tokens: z.number(),
          total_tokens: z.number().catch(0),
          cached: z.number().optional(),
        })
        .optional(),
    }),
  ]),
  read(event, transcript) {
    if (event.type === 'message') {
      transcript.text += event.content;
    } else if (event.type === 'tool_use') {
      transcript.text = '';
      transcript.uses(event.tool_name, event.parameters);
      // It does not tell of its requests, but each tool call follows one.
      add(transcript.usage, { turns: 1 });
      transcript.goesOn();
    } else if (event.type === 'tool_result') {
      if (REFUSALS.includes(event.error?.type ?? ''))
        transcript.refused.push(event.tool_id.replace(/__.*|[-_]\d.*/, ''));
    } else if (event.type === 'error') {
      // It still ends with "success" after these.
      if (event.severity === 'error' || STOPS.test(event.message)) transcript.failure = event.message;
    } else {
      const { stats } = event;
      add(transcript.usage, {
        turns: 1,
        inputTokens: stats?.input_tokens,
        cacheReadTokens: stats?.cached,
        // Its thoughts are only in the total.
        outputTokens: stats && Math.max(stats.output_tokens, stats.total_tokens - stats.input_tokens),
      });
      transcript.ended = true;
      if (event.status !== 'success')
        transcript.failure = event.error?.message ?? transcript.failure ?? event.status;
    }
  },
});

/** `--policy` replaces the user's own policies, so those must be named too. */
function userPolicies(env: Readonly<Environment>, cwd: string): string[] {
  const home = join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini');
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ??
    SYSTEM_SETTINGS[process.platform] ??
    '/etc/gemini-cli/settings.json';
  const named = [system, join(home, 'settings.json'), join(cwd, '.gemini/settings.json')].flatMap((file) => {
    const { policyPaths } = Object(parse(readIfThere(file) ?? '')) as {
      policyPaths?: unknown;
    };
    return Array.isArray(policyPaths) ? policyPaths.map(String) : [];
  });
  const expanded = named.map((path) =>
    path.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? whole),
  );
  return expanded.length > 0 ? expanded : [join(home, 'policies')];
}
