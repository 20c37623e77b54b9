import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readTail } from '../record/log';
import { type Data, data, edited, list, text, type Told, words } from './payload';

export function readClaude(payload: Data): Told | undefined {
  const { hook_event_name: event, tool_name: tool } = payload;
  const prompt = text(payload.prompt);
  if (event === 'UserPromptSubmit')
    return prompt?.startsWith('<task-notification>') ? undefined : { kind: 'prompt', text: prompt };
  if (event !== 'PostToolUse' && event !== 'PostToolUseFailure') return undefined;
  const error = event === 'PostToolUseFailure' ? (text(payload.error) ?? '') : undefined;
  const told = readClaudeTool(text(tool) ?? '', data(payload.tool_input), payload.tool_response, error);
  const cwd = told?.command && folderBefore(told.command, text(payload.cwd) ?? '.');
  return told && { ...told, ...(cwd && { cwd }), ...(payload.is_interrupt === true && { undecided: true }) };
}

/** One call of a tool, from a hook or a transcript. `error` is set if it failed. */
export function readClaudeTool(tool: string, input: Data, result: unknown, error?: string): Told | undefined {
  const response = data(result);
  const ended = (command: string, output: string, failure = error): Told => ({
    kind: 'task',
    command,
    exitCode: failure === undefined ? 0 : 1,
    output: failure ?? output,
  });
  if (tool === 'Bash') {
    const command = text(input.command);
    if (error === undefined) {
      const output =
        wholeOutput(response) ?? [response.stdout, response.stderr].map(text).filter(Boolean).join('\n');
      // It reports the exit code 1 of grep and diff as a success, with a note.
      const exitCode = response.returnCodeInterpretation ? 1 : 0;
      return {
        kind: 'command',
        command,
        exitCode,
        output,
        undecided: !!(response.backgroundTaskId ?? response.interrupted) || undefined,
      };
    }
    const [line = '', code] = /^(?:Error: )?Exit code (\d+)\n?/.exec(error) ?? [];
    return {
      kind: 'command',
      command,
      exitCode: code ? Number(code) : null,
      output: error.slice(line.length),
      undecided: !code || undefined,
    };
  }
  if (tool === 'Agent' || tool === 'Task') {
    const agent = text(input.subagent_type);
    const told = ended(
      `subagent ${agent ?? ''}: ${text(input.description) ?? ''}`,
      words(response.content),
      error ?? (/fail|error/.test(text(response.status) ?? '') ? words(response.content) : undefined),
    );
    return {
      ...told,
      agent,
      text: text(input.prompt),
      undecided: response.status === 'async_launched' || undefined,
    };
  }
  if (tool === 'NotebookEdit' || /(execute|run)_?(code|cell)/i.test(tool)) {
    const path = text(input.notebook_path);
    const source = text(input.new_source ?? input.code);
    const cell = text(input.cell_id) ?? input.cell_index ?? source?.split('\n')[0];
    const told = ended(
      `notebook ${path ?? ''}#${String(cell)}`,
      words(result),
      error ??
        (text(response.error) ||
          (/^Traceback |^\w+Error: /m.test(words(result)) ? words(result) : undefined)),
    );
    return { ...told, text: source };
  }
  if (error !== undefined) return undefined;
  if (tool === 'Write') return edited(input.file_path, response.originalFile, input.content, false);
  if (tool === 'Edit') return edited(input.file_path, input.old_string, input.new_string);
  if (tool !== 'MultiEdit') return undefined;
  return {
    kind: 'edit',
    edits: list(input.edits).flatMap(
      (one) => edited(input.file_path, one.old_string, one.new_string)?.edits ?? [],
    ),
  };
}

/** It cuts long output off before its end, where the verdict is, and keeps all of it in a file. */
function wholeOutput({ persistedOutputPath: path }: Data): string | undefined {
  return typeof path === 'string' && existsSync(path) ? readTail(path, 2 ** 20) : undefined;
}

/** The payload has the folder that the command ended in. A leading `cd` must not be followed twice. */
function folderBefore(command: string, cwd: string): string {
  const step = /^cd +(?:\.\/)?([\w.@][\w./@-]*?)\/? *(?:&&|;)/.exec(command)?.[1];
  return step && cwd.endsWith(`/${step}`) && !existsSync(resolve(cwd, step))
    ? cwd.slice(0, -step.length - 1)
    : cwd;
}
