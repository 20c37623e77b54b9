import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { InputError, parseJson } from '#config';
import { editBehindBom, lineEndingOf } from '#disk';
import type { Client } from './known';
import { data, list, text } from './payload';

/** The one test for whether a command is ours. */
export const MARK = '# nx-knack';

interface Commands {
  observe?: string;
  gate?: string;
}

/** Settings with our entries as they should be, or with none if there is no command. All else stays as it is written. */
export function withOurs(stored: string | undefined, client: Client, commands: Commands = {}): string {
  return editBehindBom(stored ?? '', (original) => setHooks(original, client, commands));
}

function setHooks(
  original: string,
  { file, events: own = {}, timeout, endTimeout = timeout, gate }: Client,
  commands: Commands,
): string {
  const events = { ...(gate && { [gate.ends]: undefined }), ...own };
  let json = original.trim() ? original : '{}\n';
  const indent = /^[ \t]+/m.exec(json)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: lineEndingOf(json),
  };
  const set = (path: JSONPath, value: unknown) =>
    (json = applyEdits(json, modify(json, path, value, { formattingOptions })));
  const hooksNow = () => {
    const settings = parseJson(json, file).data;
    const { hooks = {} } = data(settings);
    const sound =
      [settings, hooks].every((one) => one === data(one) && !Array.isArray(one)) &&
      Object.keys(events).every((event) => Array.isArray(data(hooks)[event] ?? []));
    if (!sound)
      throw new InputError(`${file}: "hooks" must be a map of lists. Mend that first; nothing was changed.`);
    return data(hooks);
  };

  for (const [event, matcher] of Object.entries(events)) {
    const isGated = event === gate?.begins || event === gate?.ends;
    const hooks = [
      {
        type: 'command',
        command: event in own ? commands.observe : undefined,
        timeout: event === 'SessionEnd' ? endTimeout : timeout,
      },
      { type: 'command', command: isGated ? commands.gate : undefined, timeout: gate?.timeout },
    ].filter(({ command }) => command !== undefined);
    const wanted = hooks.length > 0 && { ...(matcher && { matcher }), hooks };
    const groups = list(hooksNow()[event]);
    if (wanted && groups.some((group) => JSON.stringify(group) === JSON.stringify(wanted))) continue;
    for (const [index, group] of [...groups.entries()].reverse()) {
      const others = list(group.hooks).filter((hook) => !text(hook.command)?.endsWith(MARK));
      if (others.length === list(group.hooks).length) continue;
      if (others.length > 0) set(['hooks', event, index, 'hooks'], others);
      else set(list(hooksNow()[event]).length > 1 ? ['hooks', event, index] : ['hooks', event], undefined);
    }
    if (wanted)
      set(hooksNow()[event] ? ['hooks', event, -1] : ['hooks', event], hooksNow()[event] ? wanted : [wanted]);
  }
  if (Object.keys(hooksNow()).length === 0) set(['hooks'], undefined);
  return json;
}
