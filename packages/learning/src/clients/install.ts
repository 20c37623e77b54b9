import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { diffArrays } from 'diff';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { InputError, parseJson, type Place, suggest } from '#store';
import { namesIn, readIfThere, replace, storedHome } from '../observe/home';
import { data, list, text } from './payload';
import { pluginSource } from './opencode-plugin';

const INSTALLED = 'node_modules/nx-knack/hook.js';
/** The one test for whether a command is ours. */
const MARK = '# nx-knack';
const TOOLS = 'Bash|Edit|MultiEdit|Write|NotebookEdit|Agent|Task|mcp__.*([eE]xecute|run).*';

interface Client {
  file: string;
  /** The events, each with the tools that it is for. */
  events?: Record<string, string | undefined>;
  timeout?: number;
  /** The variable that has the project's folder. */
  root?: string;
  note?: string;
}

export const CLIENTS: Record<string, Client> = {
  claude: {
    file: '.claude/settings.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      UserPromptSubmit: undefined,
      PostToolUse: TOOLS,
      PostToolUseFailure: TOOLS,
    },
    timeout: 10,
    root: 'CLAUDE_PROJECT_DIR',
  },
  codex: {
    file: '.codex/hooks.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      UserPromptSubmit: undefined,
      PostToolUse: undefined,
    },
    timeout: 10,
    note: 'Codex runs them only once you trust this project and approve them, with /hooks.',
  },
  gemini: {
    file: '.gemini/settings.json',
    events: {
      SessionStart: undefined,
      SessionEnd: undefined,
      BeforeAgent: undefined,
      AfterTool: 'run_shell_command|replace|write_file',
    },
    timeout: 10_000,
    root: 'GEMINI_PROJECT_DIR',
    note: 'Gemini CLI runs them only in a folder that you have trusted.',
  },
  opencode: { file: '.opencode/plugins/nx-knack.js' },
};

export interface Installation {
  file: string;
  changed: boolean;
  note?: string;
}

export function installHooks(place: Place, name: string): Installation {
  const client = clientOf(name);
  const file = join(place.workspace, client.file);
  const before = readIfThere(file);
  const after = client.events
    ? withOurs(before, client, commandFor(place, name, client))
    : pluginSource(hookFor(place));
  if (after === before) return { file: client.file, changed: false, note: client.note };
  const home = storedHome(place);
  // With this, uninstalling gives back the very bytes.
  if (!before?.includes(MARK))
    replace(
      home,
      backupOf(place, name),
      JSON.stringify({ version: 1, after: hashOf(after), undo: undoOf(before, after) }),
    );
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, after);
  return { file: client.file, changed: true, note: client.note };
}

export function uninstallHooks(place: Place, name: string): Installation {
  const client = clientOf(name);
  const file = join(place.workspace, client.file);
  const before = readIfThere(file);
  if (before === undefined || (client.events && !before.includes(MARK)))
    return { file: client.file, changed: false };
  const backup = JSON.parse(readIfThere(backupOf(place, name)) ?? '{}') as { after?: string; undo?: Undo };
  const untouched = backup.after === hashOf(before);
  const after = !client.events
    ? undefined
    : untouched
      ? backup.undo && undone(before, backup.undo)
      : withOurs(before, client);
  if (after === undefined) rmSync(file);
  else writeFileSync(file, after);
  for (
    let folder = dirname(file);
    folder !== place.workspace && namesIn(folder).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(folder);
  rmSync(backupOf(place, name), { force: true });
  return { file: client.file, changed: true };
}

/** The clients that have our hooks here, each with the script that it would run. */
export function installedHooks({ workspace }: Place): { name: string; script: string }[] {
  return Object.entries(CLIENTS).flatMap(([name, { file }]) => {
    const settings = readIfThere(join(workspace, file)) ?? '';
    const script = settings.includes(INSTALLED) ? INSTALLED : /['"]([^'"]*hook\.js)['"]/.exec(settings)?.[1];
    return script && settings.includes('nx-knack') ? { name, script: resolve(workspace, script) } : [];
  });
}

function clientOf(name: string): Client {
  const client = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!client) throw new InputError(`There is no client "${name}".${suggest(name, Object.keys(CLIENTS))}`);
  return client;
}

/** The workspace's own install, by a path that holds in every clone; or else this one. */
function hookFor({ workspace }: Place): string {
  return existsSync(join(workspace, INSTALLED))
    ? INSTALLED
    : realpathSync(join(__dirname, '../../../../../hook.js'));
}

function commandFor(place: Place, name: string, { root }: Client): string {
  const hook = hookFor(place);
  const quoted = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;
  const script =
    hook === INSTALLED && root ? `"\${${root}:-.}/${hook}"` : quoted(resolve(place.workspace, hook));
  // The hook itself always exits 0, so a failure means that Node or the install is missing.
  const traces = '"${KNACK_STATE_DIR:-$(git rev-parse --git-common-dir)/knack}/learning/traces"';
  const trace = `(git rev-parse && d=${traces} && umask 77 && mkdir -p "$d" && echo 'the hook could not start' > "$d/${name}")`;
  return `node ${script} ${name} 2>/dev/null || ${trace} 2>/dev/null; exit 0 ${MARK}`;
}

/** Settings with our entries as they should be, or with none if there is no command. All else stays as it is written. */
function withOurs(
  stored: string | undefined,
  { file, events = {}, timeout }: Client,
  command?: string,
): string {
  const [, bom = '', original = ''] = /^(\ufeff?)(.*)$/s.exec(stored ?? '') ?? [];
  let json = original.trim() ? original : '{}\n';
  const indent = /^[ \t]+/m.exec(json)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: json.includes('\r\n') ? '\r\n' : '\n',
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
    const wanted = command && { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] };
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
  return bom + json;
}

function backupOf(place: Place, name: string): string {
  return join(storedHome(place).folder, 'hooks', `${name}-${hashOf(place.workspace).slice(0, 12)}.json`);
}

function hashOf(content: string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Ranges of the new text to keep, and text to put back. Installing removes only layout, so this holds no secret. */
type Undo = (string | [number, number])[];

function undoOf(before: string | undefined, after: string): Undo | undefined {
  if (before === undefined) return undefined;
  const tokens = (json: string) => json.match(/"(?:\\.|[^"\\])*"|\s+|[^]/g) ?? [];
  let at = 0;
  return diffArrays(tokens(after), tokens(before)).flatMap(({ added, removed, value }): Undo => {
    const part = value.join('');
    if (added) return [part];
    at += part.length;
    return removed ? [] : [[at - part.length, at]];
  });
}

function undone(json: string, undo: Undo): string {
  return undo.map((part) => (typeof part === 'string' ? part : json.slice(...part))).join('');
}
