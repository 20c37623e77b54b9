import { resolve } from 'node:path';
import { changesOfPatch, type Data, data, edited, text, type Told, words } from './payload';

/** Our plugin passes on the arguments of opencode's own hooks, as `input` and `output`. */
export function readOpencode(payload: Data): Told | undefined {
  const [input, output] = [data(payload.input), data(payload.output)];
  const args = data(input.args);
  const ids = { session: text(input.sessionID), ...(text(input.callID) && { id: text(input.callID) }) };
  const told = (one: Told | undefined) => one && { ...ids, ...one };
  if (output.parts) return told({ kind: 'prompt', text: words(output.parts) });
  if (input.tool === 'edit') return told(edited(args.filePath, args.oldString, args.newString));
  if (input.tool === 'write') return told(edited(args.filePath, undefined, args.content, false));
  if (input.tool === 'apply_patch')
    return told({ kind: 'edit', edits: changesOfPatch(text(args.patchText) ?? '') });
  if (input.tool === 'task')
    return told({
      kind: 'task',
      command: `subagent ${String(args.subagent_type)}: ${String(args.description)}`,
      exitCode: 0,
      output: text(output.output),
    });
  if (input.tool !== 'bash') return undefined;
  const { exit } = data(output.metadata);
  return told({
    kind: 'command',
    command: text(args.command),
    cwd: resolve(text(payload.cwd) ?? '.', text(args.workdir) ?? '.'),
    exitCode: typeof exit === 'number' ? exit : null,
    output: text(output.output),
    undecided: typeof exit !== 'number' || undefined,
  });
}
