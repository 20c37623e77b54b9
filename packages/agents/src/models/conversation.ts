import type { ModelMessage } from 'ai';
import { scrubberFor, type TaskContext } from '#core';
import { messageOf } from '#disk';
import { tellActivity } from '../activity';
import { AgentError, type AgentRequest } from '../contract';
import type { Surroundings } from '../surroundings';
import { request, type ToolCall } from './request';
import type { ModelSettings } from './settings';
import { READ_FORMAT, readEdits, readRequests, readTextCall, showFile, TEXT_FORMAT } from './text-format';
import { toolsFor } from './tools';
import { ToolError, Workspace } from './workspace';

/** Where no budget limits the turns. */
const MOST_TURNS = 40;
/** How often a model whose plain-text edits do not apply is told so. */
const MOST_CORRECTIONS = 2;
const SHOWN_CHARACTERS = 16_000;

// It would print them to the user's terminal.
(globalThis as { AI_SDK_LOG_WARNINGS?: unknown }).AI_SDK_LOG_WARNINGS ??= false;

/** Talks with a model, and does what it asks, until it gives an answer. */
export async function converse(
  settings: ModelSettings,
  around: Surroundings,
  asked: AgentRequest,
  context: TaskContext,
) {
  const { meter, edits, toolless } = asked;
  const { tools: mode = 'auto' } = settings;
  const workspace = new Workspace(around.workspace, context.cwd, asked.writes?.contains);
  const tools = toolsFor(workspace, scrubberFor(context.env, context.inputs), asked);

  let hasBegun = false;
  async function use(name: string, input: unknown): Promise<{ text: string; failed?: true }> {
    if (hasBegun) tellActivity(context, name, input);
    try {
      const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
      if (!tool)
        throw new ToolError(`There is no tool "${name}". Use one of: ${Object.keys(tools).join(', ')}.`);
      return { text: await tool.use(input) };
    } catch (error) {
      if (!(error instanceof ToolError) && !(error as NodeJS.ErrnoException).syscall) throw error;
      return { text: `Error: ${messageOf(error)}`, failed: true };
    } finally {
      context.logger.debug(`${name} ${JSON.stringify(input)?.slice(0, 2000)}`);
    }
  }

  const shown = new Map<string, string>();
  let room = SHOWN_CHARACTERS;
  for (const file of toolless ? [] : (asked.files ?? [])) {
    const { text, failed } = await use('read', { path: file });
    if (failed || text.length > room) continue;
    shown.set(workspace.nameOf(file), text);
    room -= text.length;
  }
  const listing = toolless || shown.size > 0 ? [] : [`The files here:\n${(await use('list', {})).text}`];
  const opening = [...listing, ...[...shown].map(([name, text]) => showFile(name, text)), asked.prompt];
  const messages: ModelMessage[] = [{ role: 'user', content: opening.join('\n\n') }];

  let offersTools = mode !== 'text' && !toolless;
  let readsText = mode !== 'native' && !toolless;
  let corrections = 0;
  hasBegun = true;
  const most = meter.left().turns === undefined ? MOST_TURNS : Infinity;
  for (let turn = 1; turn <= most; turn++) {
    const system = systemPrompt(asked, { offersTools, readsText: mode !== 'native' && !toolless });
    // A server that holds the reply to a schema lets no tool call or edit through.
    const schema = offersTools || edits ? undefined : asked.schema;
    let reply;
    try {
      reply = await request(
        settings,
        { system, messages, tools: offersTools ? tools : undefined, schema },
        meter,
        context,
      );
    } catch (error) {
      if (
        !offersTools ||
        !readsText ||
        !/does not support tools|tool.{0,20}(requires|not supported)/i.test(messageOf(error))
      )
        throw error;
      offersTools = false;
      continue;
    }
    context.logger.debug(`The model said: ${reply.text}`);

    const written =
      reply.calls.length === 0 && offersTools ? readTextCall(reply.text, Object.keys(tools)) : undefined;
    const calls = written ? [{ ...written, toolCallId: '' }] : reply.calls;
    if (calls.length > 0) {
      // A model that calls tools edits by them, and a file in its answer is then only a quotation.
      readsText = false;
      messages.push(...(await answerCalls(written ? '' : reply.text, calls, turn, use)));
      continue;
    }
    if (!readsText) return reply.text;

    const results = [];
    const wanted = readRequests(reply.text);
    for (const edit of edits ? readEdits(reply.text, shown) : []) results.push(await use('edit', edit));
    const isSnippet =
      edits &&
      shown.size > 0 &&
      !asked.schema &&
      results.length + wanted.length === 0 &&
      reply.text.includes('```');
    if (isSnippet && corrections === 0)
      results.push({ text: `No file was changed. ${TEXT_FORMAT}`, failed: true });
    const faults = results.filter(({ failed }) => failed).map(({ text }) => text);
    if (faults.length === 0 && (results.length > 0 || wanted.length === 0)) return reply.text;
    if (faults.length > 0 && ++corrections > MOST_CORRECTIONS)
      throw new AgentError(`the model's edits do not apply. ${faults.join(' ').replaceAll('Error: ', '')}`);
    const notes = results.map(({ text }) => text);
    for (const path of wanted) {
      const { text, failed } = await use('read', { path });
      if (!failed) shown.set(path, text);
      notes.push(failed ? text : showFile(path, text));
    }
    messages.push(
      { role: 'assistant', content: reply.text },
      { role: 'user', content: `${notes.join('\n\n')}\n\nGo on with the task.` },
    );
  }
  throw new AgentError(
    `the model gave no answer in ${MOST_TURNS} turns. Allow more with "budget: { turns }"`,
  );
}

async function answerCalls(
  text: string,
  given: readonly ToolCall[],
  turn: number,
  use: (name: string, input: unknown) => Promise<{ text: string }>,
): Promise<ModelMessage[]> {
  const calls = given.map((call, index) => ({
    ...call,
    toolCallId: call.toolCallId || `call_${turn}_${index}`,
  }));
  const results = [];
  for (const { toolCallId, toolName, input } of calls) {
    const output = { type: 'text', value: (await use(toolName, input)).text || '(empty)' } as const;
    results.push({ type: 'tool-result', toolCallId, toolName, output } as const);
  }
  // Servers fail on arguments in the history that are not an object.
  const parts = calls.map((call) => ({
    ...call,
    type: 'tool-call' as const,
    input: typeof call.input === 'object' ? call.input : {},
  }));
  return [
    { role: 'assistant', content: [...(text.trim() ? [{ type: 'text', text } as const] : []), ...parts] },
    { role: 'tool', content: results },
  ];
}

function systemPrompt(
  { edits, toolless, schema }: AgentRequest,
  { offersTools, readsText }: Record<string, boolean>,
): string {
  if (toolless) return 'Answer as you are asked.';
  const inText = [edits && TEXT_FORMAT, (edits || !schema) && READ_FORMAT].filter(Boolean).join('\n');
  return [
    'You work on a software project. Paths start at its folder.',
    edits ? 'Make the smallest change that does the task.' : 'Change no file.',
    offersTools && 'Use the tools, and when you are done, answer without calling one.',
    readsText && inText && `${offersTools ? 'Only if you have no tools: ' : ''}${inText}`,
  ]
    .filter(Boolean)
    .join('\n');
}
