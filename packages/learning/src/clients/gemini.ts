import { resolve } from 'node:path';
import { type Data, data, edited, text, type Told, words } from './payload';

export function readGemini(payload: Data): Told | undefined {
  const { hook_event_name: event, tool_name: tool } = payload;
  if (event === 'BeforeAgent')
    return {
      kind: 'prompt',
      text: text(payload.prompt)?.replace(/^<hook_context>[^]*<\/hook_context>\s*/, ''),
    };
  if (event !== 'AfterTool') return undefined;
  const [input, response] = [data(payload.tool_input), data(payload.tool_response)];
  if (tool === 'run_shell_command') {
    const told = words(response.llmContent).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
    // It has a line for the exit code only if that is not 0.
    const [ending = '', code = '0', signal] =
      /(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: .*)?\nProcess Group PGID: \d+\s*$/.exec(
        told.slice(-500),
      ) ??
      /\nExit Code: (-?\d+)\s*$/.exec(told) ??
      [];
    return {
      kind: 'command',
      command: text(input.command),
      cwd: resolve(text(payload.cwd) ?? '.', text(input.dir_path) ?? '.'),
      exitCode: Number(code),
      output: told.slice(0, told.length - ending.length).replace(/^Output: (\(empty\)$)?/, ''),
      undecided: !!(response.error ?? signal ?? input.is_background) || undefined,
    };
  }
  if (response.error) return undefined;
  if (tool === 'replace') return edited(input.file_path, input.old_string, input.new_string);
  return tool === 'write_file'
    ? edited(input.file_path, data(response.returnDisplay).originalContent || undefined, input.content, false)
    : undefined;
}
