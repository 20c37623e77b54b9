import { createReadStream, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { listFolder, treePath, tryParseJson, withoutBom } from '#disk';
import type { Observation } from '../record/observation';
import { readClaudeTool } from './claude';
import { endingOf } from './codex';
import { changesOfPatch, type Data, data, list, text, type Told, words } from './payload';

export interface Transcript {
  source: 'claude' | 'codex';
  file: string;
}

/** The transcripts that may be of a working tree, oldest first. */
export function findTranscripts(root: string, env = process.env): Transcript[] {
  const projects = join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'projects');
  const dashed = (path: string) => path.replace(/[^A-Za-z\d]/g, '-');
  const below = (folder: string) =>
    listFolder(folder).length > 0
      ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) =>
          name.endsWith('.jsonl') ? join(folder, name) : [],
        )
      : [];
  const claude = listFolder(projects)
    .filter((name) => dashed(name).startsWith(dashed(root)))
    .flatMap((name) => below(join(projects, name)));
  const codex = below(join(env.CODEX_HOME || join(homedir(), '.codex'), 'sessions'));
  const all = [
    ...claude.map((file) => ({ source: 'claude' as const, file })),
    ...codex.map((file) => ({ source: 'codex' as const, file })),
  ];
  return all
    .map((one) => ({ one, at: statSync(one.file).mtimeMs }))
    .sort((a, b) => a.at - b.at)
    .map(({ one }) => one);
}

/** The events of a transcript that happened in this working tree. Rows that are not understood are passed over. */
export async function readTranscript({ source, file }: Transcript, root: string): Promise<Observation[]> {
  const events: Observation[] = [];
  const read = source === 'claude' ? claudeReader() : codexReader();
  const stream = createReadStream(file);
  let number = 0;
  for await (const line of createInterface({ input: stream, crlfDelay: Infinity })) {
    const row = data(tryParseJson(withoutBom(line)));
    number++;
    const { cwd } = row.type === 'session_meta' ? data(row.payload) : {};
    if (typeof cwd === 'string' && treePath(root, cwd) === undefined) break;
    const at = Date.parse(text(row.timestamp) ?? '');
    for (const told of read(row)) {
      const event = { id: text(row.uuid) ?? `row-${number}`, at, source, cwd: '', ...told };
      if (at && event.cwd && treePath(root, event.cwd) !== undefined) events.push(event);
    }
  }
  stream.destroy();
  return events;
}

function claudeReader(): (row: Data) => Told[] {
  const calls = new Map<unknown, Data & { cwd: string }>();
  return (row) => {
    const { content } = data(row.message);
    const about = { session: text(row.sessionId), cwd: text(row.cwd) ?? '' };
    if (
      row.type === 'user' &&
      typeof content === 'string' &&
      !row.isMeta &&
      !row.isSidechain &&
      !content.startsWith('<')
    )
      return [{ ...about, kind: 'prompt', text: content }];
    return list(content).flatMap((block) => {
      if (block.type === 'tool_use') calls.set(block.id, { ...block, cwd: about.cwd });
      const call = block.type === 'tool_result' && calls.get(block.tool_use_id);
      if (!call) return [];
      const result =
        typeof row.toolUseResult === 'object' ? row.toolUseResult : { stdout: words(block.content) };
      const told = readClaudeTool(
        text(call.name) ?? '',
        data(call.input),
        result,
        block.is_error ? words(block.content) : undefined,
      );
      return told ? { ...about, cwd: call.cwd, id: text(call.id), ...told } : [];
    });
  };
}

function codexReader(): (row: Data) => Told[] {
  const about: Partial<Told> = {};
  return (row) => {
    const payload = data(row.payload);
    const item = payload.type === 'item_completed' ? data(payload.item) : {};
    if (row.type === 'session_meta') about.session = text(payload.id);
    about.cwd = text(payload.cwd) ?? endingOf(item).cwd ?? about.cwd;
    if (payload.type === 'user_message' || item.type === 'UserMessage')
      return [{ ...about, kind: 'prompt', text: text(payload.message) ?? words(item.content) }];
    const id = text(item.id);
    if (item.type === 'FileChange' && item.status === 'completed')
      return [
        { ...about, id, kind: 'edit', edits: Object.entries(data(item.changes)).flatMap(changesOfFile) },
      ];
    if (item.type !== 'CommandExecution') return [];
    const command = Array.isArray(item.command) ? item.command.at(-1) : item.command;
    return [
      {
        ...about,
        id,
        kind: 'command',
        command: text(command),
        output: text(item.aggregated_output),
        ...endingOf(item),
      },
    ];
  };
}

function changesOfFile([path, change]: [string, unknown]) {
  const { type, content, unified_diff: diff } = data(change);
  if (type === 'update') return changesOfPatch(`*** Update File: ${path}\n${text(diff) ?? ''}`);
  return { path, [type === 'add' ? 'after' : 'before']: text(content) };
}
