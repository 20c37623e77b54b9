// What a model has before it in one conversation: the tools, and the files that it has been shown.
import { scrubberFor, type TaskContext } from '#core';
import { messageOf, normaliseText } from '#disk';
import { tellActivity } from '../activity';
import type { AgentRequest } from '../contract';
import type { Surroundings } from '../surroundings';
import { applyEdits, readStored } from './edit';
import { readEdits, showFile } from './text-format';
import { type Tool, toolsFor } from './tools';
import { ToolError, Workspace } from './workspace';

const SHOWN_CHARACTERS = 16_000;

interface Outcome {
  text: string;
  failed?: true;
}

export class Desk {
  readonly tools: Record<string, Tool>;
  readonly shown = new Map<string, string>();
  hasEdited = false;
  /** Why the latest edit that failed was refused. */
  refusal?: string;
  private readonly workspace: Workspace;

  constructor(
    around: Surroundings,
    private readonly asked: AgentRequest,
    private readonly context: TaskContext,
  ) {
    this.workspace = new Workspace(around.workspace, context.cwd, asked.writes?.contains);
    this.tools = toolsFor(this.workspace, scrubberFor(context.env, context.inputs), asked);
  }

  /** The first message: the files that bear on the task, or else a list of all, and the prompt. */
  async open(): Promise<string> {
    const { toolless, files = [], prompt } = this.asked;
    if (toolless) return prompt;
    let room = SHOWN_CHARACTERS;
    for (const file of files) {
      const { text, failed } = await this.call('read', { path: file });
      if (failed || text.length > room) continue;
      this.shown.set(this.workspace.nameOf(file), text);
      room -= text.length;
    }
    const listing = this.shown.size > 0 ? [] : [`The files here:\n${(await this.call('list', {})).text}`];
    return [...listing, ...[...this.shown].map(([name, text]) => showFile(name, text)), prompt].join('\n\n');
  }

  async use(name: string, input: unknown): Promise<Outcome> {
    tellActivity(this.context, name, input);
    const outcome = await this.call(name, input);
    this.hasEdited ||= name === 'edit' && !outcome.failed;
    if (name === 'edit' && outcome.failed) this.refusal = outcome.text;
    return outcome;
  }

  async show(path: string): Promise<string> {
    const { text, failed } = await this.use('read', { path });
    if (!failed) this.shown.set(path, text);
    return failed ? text : showFile(path, text);
  }

  /** Makes all the edits that a reply has in the text format, or none. Gives nothing if it has none. */
  async editAsWritten(reply: string): Promise<Outcome | undefined> {
    const { workspace, context, shown } = this;
    const read = (path: string) => {
      try {
        return normaliseText(readStored(workspace.locate(path, 'read'), path));
      } catch {
        // If it cannot be edited either, the edit says why.
        return '';
      }
    };
    const outcome = await telling(() => {
      const edits = readEdits(reply, { shown, read });
      for (const edit of edits) tellActivity(context, 'edit', edit);
      return applyEdits(workspace, edits, scrubberFor(context.env, context.inputs).text);
    });
    if (outcome.failed) this.refusal = outcome.text;
    if (outcome.failed) return { ...outcome, text: `${outcome.text} No edit of that reply was made.` };
    this.hasEdited ||= outcome.text !== '';
    return outcome.text ? outcome : undefined;
  }

  private call(name: string, input: unknown): Promise<Outcome> {
    const { tools, context } = this;
    context.logger.debug(`${name} ${JSON.stringify(input)?.slice(0, 2000)}`);
    return telling(() => {
      const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
      if (!tool)
        throw new ToolError(`There is no tool "${name}". Use one of: ${Object.keys(tools).join(', ')}.`);
      return tool.use(input);
    });
  }
}

/** A fault that the model can mend is an outcome. */
async function telling(work: () => string | Promise<string>): Promise<Outcome> {
  try {
    return { text: await work() };
  } catch (error) {
    if (!(error instanceof ToolError) && !(error as NodeJS.ErrnoException).syscall) throw error;
    return { text: `Error: ${messageOf(error)}`, failed: true };
  }
}
