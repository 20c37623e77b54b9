import { z } from 'zod';
import { add, defineClient } from './client';

const REFUSAL = /rejected permission|rule which prevents|unavailable tool/i;
const count = z.number().catch(0);

export const opencode = defineClient({
  launch({ edits, toolless, scripts }) {
    const looking = toolless ? [] : ['read', 'glob', 'grep', 'list', 'todowrite'];
    // Of its rules, the last that matches wins.
    const permission = {
      '*': 'deny',
      ...Object.fromEntries(looking.map((tool) => [tool, 'allow'])),
      ...(!toolless && {
        read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' },
      }),
      edit: edits ? 'allow' : 'deny',
      bash: { '*': 'deny', ...Object.fromEntries(scripts.map((script) => [script, 'allow'])) },
    };
    // With a title of ours it spends no request on making one up.
    return {
      args: ['run', '--format', 'json', '--title', 'knack'],
      env: { OPENCODE_PERMISSION: JSON.stringify(permission) },
    };
  },
  event: z.discriminatedUnion('type', [
    z.object({ type: z.literal('step_start') }),
    z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
    z.object({
      type: z.literal('tool_use'),
      part: z.object({
        tool: z.string(),
        state: z.object({
          error: z.string().optional(),
          input: z.object({ tool: z.string(), error: z.string() }).optional().catch(undefined),
        }),
      }),
    }),
    z.object({
      type: z.literal('step_finish'),
      part: z.object({
        reason: z.string(),
        cost: count,
        tokens: z.object({
          input: count,
          output: count,
          reasoning: count,
          cache: z.object({ read: count, write: count }),
        }),
      }),
    }),
    z.object({
      type: z.literal('error'),
      error: z.object({
        name: z.string(),
        data: z.object({ message: z.string(), statusCode: z.number() }).partial().optional(),
      }),
    }),
  ]),
  read(event, transcript) {
    if (event.type === 'step_start') {
      Object.assign(transcript, { text: '', ended: false });
    } else if (event.type === 'text') {
      transcript.text += event.part.text;
    } else if (event.type === 'tool_use') {
      const { tool, state } = event.part;
      transcript.uses(tool);
      // A call of a tool that it was not given comes as a call of the tool "invalid".
      if (REFUSAL.test(state.error ?? state.input?.error ?? ''))
        transcript.refused.push(state.input?.tool ?? tool);
    } else if (event.type === 'step_finish') {
      const { reason, cost, tokens } = event.part;
      add(transcript.usage, {
        turns: 1,
        inputTokens: tokens.input + tokens.cache.read + tokens.cache.write,
        cacheReadTokens: tokens.cache.read,
        cacheWriteTokens: tokens.cache.write,
        outputTokens: tokens.output + tokens.reasoning,
        // It reports 0 for a model whose price it does not know.
        usd: cost || undefined,
      });
      // It has no last event: a step that asks for no tool is the end.
      if (reason === 'tool-calls') transcript.goesOn();
      else if (reason === 'stop') transcript.ended = true;
      else transcript.failure = `its model stopped early (${reason})`;
    } else {
      transcript.failure = event.error.data?.message ?? event.error.name;
      transcript.permanent = [401, 403].includes(event.error.data?.statusCode ?? 0);
    }
  },
});
