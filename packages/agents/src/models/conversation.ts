import type { AssistantModelMessage, ModelMessage } from 'ai';
import type { TaskContext } from '#core';
import { AgentError, type AgentRequest } from '../contract';
import type { Surroundings } from '../surroundings';
import { Desk } from './desk';
import { refusesTools } from './faults';
import { Quirks } from './quirks';
import { type Line, type Reply, request, type ToolCall } from './request';
import type { ModelSettings } from './settings';
import { readTextCalls } from './text-calls';
import { READ_FORMAT, readRequests, TEXT_FORMAT } from './text-format';

/** Where no budget limits the turns. */
const MOST_TURNS = 40;
/** How often a model is told that its reply is of no use. */
const MOST_CORRECTIONS = 2;

// It would print them to the user's terminal.
(globalThis as { AI_SDK_LOG_WARNINGS?: unknown }).AI_SDK_LOG_WARNINGS ??= false;

/** Talks with a model, and does what it asks, until it gives an answer. */
export function converse(
  settings: ModelSettings,
  around: Surroundings,
  asked: AgentRequest,
  context: TaskContext,
): Promise<string> {
  const line = { settings, quirks: new Quirks(settings), meter: asked.meter, context };
  return new Conversation(line, asked, new Desk(around, asked, context)).run();
}

class Conversation {
  private readonly messages: ModelMessage[] = [];
  private readonly knowsText: boolean;
  private offersTools: boolean;
  /** A model that calls tools edits by them, and a file in its answer is then only a quotation. */
  private hasCalled = false;
  private corrections = 0;

  constructor(
    private readonly line: Line,
    private readonly asked: AgentRequest,
    private readonly desk: Desk,
  ) {
    this.offersTools = line.settings.tools !== 'text' && !asked.toolless;
    this.knowsText = line.settings.tools !== 'native' && !asked.toolless;
  }

  async run(): Promise<string> {
    this.messages.push({ role: 'user', content: await this.desk.open() });
    const most = this.line.meter.left().turns === undefined ? MOST_TURNS : Infinity;
    for (let turn = 1; turn <= most; turn++) {
      const reply = await this.ask();
      this.line.context.logger.debug(`The model said: ${reply.text}`);
      if (await this.act(reply, turn)) return this.conclude(reply);
    }
    throw new AgentError(
      `the model gave no answer in ${MOST_TURNS} turns. Allow more with "budget: { turns }"`,
    );
  }

  /** A model may say "done" although every edit of its has been refused. */
  private conclude({ text }: Reply): string {
    const { refusal, hasEdited } = this.desk;
    if (!this.asked.edits || hasEdited || refusal === undefined) return text;
    throw new AgentError(`the model's edits do not apply. ${refusal.replace('Error: ', '')}`);
  }

  private async ask(): Promise<Reply> {
    const { asked, offersTools, knowsText, messages } = this;
    const system = systemPrompt(asked, { offersTools, readsText: knowsText });
    // A server that holds the reply to a schema lets no tool call or edit through.
    const schema = offersTools || asked.edits ? undefined : asked.schema;
    try {
      return await request(
        { system, messages, tools: offersTools ? this.desk.tools : undefined, schema },
        this.line,
      );
    } catch (error) {
      if (!offersTools || !knowsText || this.hasCalled || !refusesTools(error)) throw error;
      this.offersTools = false;
      return this.ask();
    }
  }

  /** Says whether the reply is the answer. */
  private async act(reply: Reply, turn: number): Promise<boolean> {
    const { asked, desk } = this;
    if (reply.calls.length > 0) return this.answerCalls(reply.calls, reply.message, turn);
    if (!reply.text.trim()) {
      if (reply.hasBlankCall && desk.hasEdited) return true;
      return this.correct(
        reply,
        'Your reply was empty. Go on with the task, or say in a sentence that it is done.',
        'the model gives only empty replies',
      );
    }
    const written = asked.toolless ? [] : readTextCalls(reply.text, Object.keys(desk.tools));
    if (written === 'unreadable' || (written.length > 0 && !this.offersTools)) {
      const how = this.offersTools
        ? 'Call the tool again, with valid JSON.'
        : `You have no tools. ${asked.edits ? TEXT_FORMAT : ''}\n${READ_FORMAT}`;
      const advice = 'Turn on the server\'s parser of tool calls, or set "tools" to "text"';
      return this.correct(
        reply,
        `That tool call was not made. ${how}`,
        `the model's tool calls arrive as text. ${advice}`,
      );
    }
    if (written.length > 0)
      return this.answerCalls(
        written.map((call) => ({ ...call, toolCallId: '' })),
        withoutText(reply.message),
        turn,
      );
    return !this.knowsText || (this.hasCalled && (desk.hasEdited || !asked.edits)) || this.actOnText(reply);
  }

  private async actOnText(reply: Reply): Promise<boolean> {
    const { asked, desk, hasCalled } = this;
    // A model that has only read by tools may still write its edit out. A block that names no file is then a quotation.
    const isMeant = asked.edits && (!hasCalled || /^\W*FILE:/im.test(reply.text));
    const outcome = isMeant ? await desk.editAsWritten(reply.text) : undefined;
    if (outcome?.failed)
      return this.correct(
        reply,
        outcome.text,
        `the model's edits do not apply. ${outcome.text.replace('Error: ', '')}`,
      );
    if (outcome) return true;

    const wanted = readRequests(reply.text);
    const isSnippet = isMeant && desk.shown.size > 0 && !asked.schema && reply.text.includes('```');
    if (wanted.length === 0 && isSnippet && this.corrections === 0) {
      const how = this.offersTools ? 'Call the tool "edit" for each change. If you cannot call it: ' : '';
      return this.correct(reply, `No file was changed. ${how}${TEXT_FORMAT}`, '');
    }
    if (wanted.length === 0) return true;
    const files = [];
    for (const path of wanted) files.push(await desk.show(path));
    return this.tell(reply, files.join('\n\n'));
  }

  private correct(reply: Reply, note: string, failure: string): false {
    if (++this.corrections > MOST_CORRECTIONS) throw new AgentError(failure);
    return this.tell(reply, note);
  }

  private tell({ message, text }: Reply, note: string): false {
    // Providers refuse an empty message, and some refuse two in a row from the user.
    const said: ModelMessage =
      text.trim() && message ? message : { role: 'assistant', content: '(no reply)' };
    this.messages.push(said, { role: 'user', content: `${note}\n\nGo on with the task.` });
    return false;
  }

  /** The model's own message goes back whole, since providers refuse a call that has lost its reasoning. */
  private async answerCalls(
    given: readonly ToolCall[],
    message: AssistantModelMessage | undefined,
    turn: number,
  ): Promise<false> {
    this.hasCalled = true;
    const own = partsOf(message);
    const ownCalls = own.filter((part) => part.type === 'tool-call');
    const calls = [];
    const results = [];
    for (const [index, { toolName, input, ...call }] of given.entries()) {
      const toolCallId = call.toolCallId || `call_${turn}_${index}`;
      // Servers fail on arguments in the history that are not an object.
      calls.push({
        ...ownCalls[index],
        type: 'tool-call',
        toolCallId,
        toolName,
        input: typeof input === 'object' ? input : {},
      } as const);
      const output = {
        type: 'text',
        value: (await this.desk.use(toolName, input)).text || '(empty)',
      } as const;
      results.push({ type: 'tool-result', toolCallId, toolName, output } as const);
    }
    const pending = [...calls];
    const content = own.flatMap((part): typeof own => {
      if (part.type === 'tool-call') return pending.splice(0, 1);
      return part.type === 'text' && !part.text.trim() ? [] : [part];
    });
    this.messages.push(
      { role: 'assistant', content: [...content, ...pending] },
      { role: 'tool', content: results },
    );
    return false;
  }
}

function partsOf(
  message: AssistantModelMessage | undefined,
): Exclude<AssistantModelMessage['content'], string> {
  return Array.isArray(message?.content) ? message.content : [];
}

function withoutText(message: AssistantModelMessage | undefined): AssistantModelMessage {
  return { role: 'assistant', content: partsOf(message).filter(({ type }) => type !== 'text') };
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
