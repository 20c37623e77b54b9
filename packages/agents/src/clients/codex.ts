import { z } from 'zod';
import { add, defineClient } from './client';

const ACTIONS = ['command_execution', 'file_change', 'mcp_tool_call'];
/** Each is on by default, and gives the model a tool. */
const FEATURES =
  'shell_tool apps browser_use computer_use image_generation plugins view_image goals sleep_tool tool_suggest';
const NO_TOOLS = [
  ...FEATURES.split(' ').map((feature) => `features.${feature}=false`),
  'agents.enabled=false',
  'web_search="disabled"',
];

export const codex = defineClient({
  // Its --output-schema takes only OpenAI's strict subset of JSON Schema, so the schema stays in the prompt.
  launch: ({ edits, folders, toolless }) => ({
    args: [
      ...[
        'exec',
        '--json',
        '--ephemeral',
        '--skip-git-repo-check',
        '--sandbox',
        edits ? 'workspace-write' : 'read-only',
      ],
      ...(toolless ? NO_TOOLS.flatMap((setting) => ['-c', setting]) : []),
      ...folders.flatMap((folder) => ['--add-dir', folder]),
    ],
  }),
  event: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('item.completed'),
      item: z.object({
        type: z.string(),
        text: z.string().optional(),
        status: z.string().optional(),
        command: z.unknown().optional(),
      }),
    }),
    z.object({
      type: z.literal('turn.completed'),
      usage: z
        .object({
          input_tokens: z.number(),
          cached_input_tokens: z.number().optional(),
          output_tokens: z.number(),
        })
        .optional(),
    }),
    z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  ]),
  read(event, transcript) {
    if (event.type === 'turn.failed') {
      transcript.failure = event.error.message;
    } else if (event.type === 'turn.completed') {
      add(transcript.usage, {
        turns: 1,
        inputTokens: event.usage?.input_tokens,
        cacheReadTokens: event.usage?.cached_input_tokens,
        outputTokens: event.usage?.output_tokens,
      });
      transcript.ended = true;
    } else if (event.item.type === 'agent_message') {
      transcript.text = event.item.text ?? '';
    } else if (ACTIONS.includes(event.item.type)) {
      const { type, status } = event.item;
      transcript.uses(type, event.item);
      // A patch that does not match is no item at all, so one that failed was stopped by the sandbox.
      if (status === 'declined' || (type === 'file_change' && status === 'failed'))
        transcript.refused.push(type);
      // It does not tell of its requests, but each action follows one.
      add(transcript.usage, { turns: 1 });
      transcript.goesOn();
    }
  },
});
