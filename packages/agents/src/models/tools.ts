import { z } from 'zod';
import type { Scrubber } from '#diagnose';
import { normaliseText } from '#disk';
import type { AgentRequest } from '../contract';
import { applyEdits, readStored } from './edit';
import { ToolError, type Workspace } from './workspace';

const MOST_LISTED = 200;
const MOST_MATCHES = 50;
const MOST_SEARCHED = 20_000;
export const MOST_CHARACTERS = 16_000;

export interface Tool {
  description: string;
  inputSchema: z.ZodType;
  /** Throws a `ToolError` for what the model should be told. */
  use(input: unknown): string | Promise<string>;
}

/** All that a model can do. It has no shell. */
export function toolsFor(workspace: Workspace, scrubber: Scrubber, { edits, commands = [] }: AgentRequest) {
  const folder = z.string().optional().describe('Default: the current folder.');
  // Scrubbed whole, since a part of a secret no longer looks like one.
  const linesOf = (file: string) =>
    scrubber.text(normaliseText(readStored(file, workspace.nameOf(file)))).split('\n');

  const tools: Record<string, Tool> = {
    list: tool('List the files below a folder.', { path: folder }, ({ path = '.' }) => {
      const names = [];
      for (const file of workspace.filesIn(workspace.locate(path || '.', 'read'))) {
        if (names.push(workspace.nameOf(file)) > MOST_LISTED)
          return `${names.sort().join('\n')}\n(and more: list a folder)`;
      }
      return names.sort().join('\n') || 'There are no files.';
    }),

    search: tool(
      'Find the lines that hold a text, in any case. It is no pattern.',
      { text: z.string().min(1), path: folder },
      ({ text, path }) => {
        const found = [];
        let searched = 0;
        const holds = (line: string) => line.toLowerCase().includes(text.toLowerCase());
        for (const file of workspace.filesIn(workspace.locate(path || '.', 'read'))) {
          const lines = holds(textOrNothing(file)) ? linesOf(file) : [];
          for (const [index, line] of lines.entries())
            if (holds(line))
              found.push(`${workspace.nameOf(file)}:${index + 1}: ${line.trim().slice(0, 200)}`);
          if (found.length > MOST_MATCHES || ++searched > MOST_SEARCHED)
            return `${found.slice(0, MOST_MATCHES).join('\n')}\n(stopped here: search a smaller folder)`;
        }
        return found.join('\n') || 'No line holds that.';
      },
    ),

    read: tool(
      'Read a file.',
      { path: z.string(), from: z.number().optional().describe('The first line. Default 1.') },
      ({ path, from = 1 }) => {
        const first = Math.max(1, Math.floor(from));
        const text = linesOf(workspace.locate(path, 'read'))
          .slice(first - 1)
          .join('\n');
        if (text.length <= MOST_CHARACTERS) return text;
        const shown = text.slice(0, MOST_CHARACTERS).replace(/\n[^\n]*$/, '');
        return `${shown}\n(cut here: read on from line ${first + shown.split('\n').length})`;
      },
    ),
  };
  if (edits) {
    const fields = {
      path: z.string(),
      old: z
        .string()
        .optional()
        .describe('Text that is in the file exactly once. Leave it out to write the whole file.'),
      new: z.string().optional().describe('What takes its place.'),
      delete: z.boolean().optional().describe('Delete the file.'),
    };
    tools.edit = tool('Change, create or delete a file.', fields, (edit) =>
      applyEdits(workspace, [edit], scrubber.text),
    );
  }
  if (commands.length > 0) {
    const list = commands.map(({ name, scripts }) => `${name} (${scripts.join('; ')})`).join(', ');
    const name = z.enum(commands.map((command) => command.name));
    tools.run = tool(`Run a command by its name: ${scrubber.text(list)}.`, { name }, async (input) => {
      const result = await commands.find((command) => command.name === input.name)?.run();
      return `${result?.passed ? 'It passed.' : 'It failed.'}\n${result?.report}`.trim();
    });
  }
  return tools;
}

function tool<Fields extends z.ZodRawShape>(
  description: string,
  fields: Fields,
  use: (input: z.output<z.ZodObject<Fields>>) => string | Promise<string>,
): Tool {
  // Strict, because an edit whose "old" is misspelt would replace the whole file.
  const inputSchema = z.strictObject(fields);
  return {
    description,
    inputSchema,
    use(input) {
      const given = Object.entries(Object(input) as object).filter(([, value]) => value !== null);
      const { data, error } = inputSchema.safeParse(
        typeof input === 'object' ? Object.fromEntries(given) : input,
      );
      if (error) throw new ToolError(`The arguments are wrong. ${z.prettifyError(error)}`);
      return use(data as z.output<z.ZodObject<Fields>>);
    },
  };
}

function textOrNothing(file: string): string {
  try {
    return readStored(file, '');
  } catch {
    // A search passes over what is binary, too large or not ours to read.
    return '';
  }
}
