import { z } from 'zod';
import { add, defineClient } from './client';

const error = z.object({ type: z.string().optional(), message: z.string().optional() }).optional();
const REFUSALS = ['tool_not_registered', 'policy_violation', 'execution_denied', 'path_not_in_workspace'];

export const gemini = defineClient({
  launch({ edits, folders, scripts, file, toolless }) {
    const rules = scripts.map(
      (script) =>
        `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(script)}\ndecision = "allow"\npriority = 100\n`,
    );
    const denied = JSON.stringify(toolless ? '*' : ['web_fetch', 'google_web_search']);
    const offline = `[[rule]]\ntoolName = ${denied}\ndecision = "deny"\npriority = 100\n`;
    return {
      args: [
        ...[
          '--output-format',
          'stream-json',
          '--skip-trust',
          '--approval-mode',
          edits ? 'auto_edit' : 'default',
        ],
        ...['--policy', file('policy.toml', [...rules, offline].join('\n'))],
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
    z.object({
      type: z.literal('result'),
      status: z.string(),
      error,
      stats: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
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
    } else {
      add(transcript.usage, {
        turns: 1,
        inputTokens: event.stats?.input_tokens,
        outputTokens: event.stats?.output_tokens,
      });
      transcript.ended = true;
      if (event.status !== 'success') transcript.failure = event.error?.message ?? event.status;
    }
  },
});
