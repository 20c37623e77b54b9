import { existsSync } from 'node:fs';
import { readTail } from '../record/log';
import { changesOfPatch, type Data, data, text, type Told } from './payload';

export function readCodex(payload: Data): Told | undefined {
  if (payload.hook_event_name === 'UserPromptSubmit') return { kind: 'prompt', text: text(payload.prompt) };
  if (payload.hook_event_name !== 'PostToolUse') return undefined;
  const command = text(data(payload.tool_input).command) ?? '';
  if (payload.tool_name === 'apply_patch') return { kind: 'edit', edits: changesOfPatch(command) };
  if (payload.tool_name !== 'Bash') return undefined;
  const item = itemOf(text(payload.transcript_path), text(payload.tool_use_id));
  return { kind: 'command', command, output: text(payload.tool_response), ...endingOf(item) };
}

/** The exit code and the folder of a command, which only the transcript has. */
export function endingOf({ exit_code: code, cwd }: Data): Pick<Told, 'exitCode' | 'cwd'> {
  const folder = text(cwd)?.replace(/^file:\/\//, '');
  return {
    exitCode: typeof code === 'number' ? code : null,
    ...(folder && { cwd: decodeURIComponent(folder) }),
  };
}

function itemOf(transcript: string | undefined, id: string | undefined): Data {
  const tail = transcript && id && existsSync(transcript) ? readTail(transcript, 4 * 2 ** 20) : '';
  for (
    let at = tail.lastIndexOf(`"id":${JSON.stringify(id)}`);
    at > 0;
    at = tail.lastIndexOf(`"id":${JSON.stringify(id)}`, at - 1)
  ) {
    const line = tail.slice(tail.lastIndexOf('\n', at) + 1, tail.indexOf('\n', at));
    if (line.startsWith('{') && line.includes('"item_completed"'))
      return data(data(data(JSON.parse(line)).payload).item);
  }
  return {};
}
