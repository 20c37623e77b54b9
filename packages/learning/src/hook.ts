// What a client runs on each event: `node hook.js <client>`. It always exits 0.
/* eslint-disable @typescript-eslint/no-require-imports -- only the one client's reader is loaded */
import { existsSync, readFileSync, realpathSync, writeSync } from 'node:fs';
import { locate } from '#place';
import type * as Claude from './clients/claude';
import type * as Codex from './clients/codex';
import type * as Gemini from './clients/gemini';
import type * as Opencode from './clients/opencode';
import { type Data, data, text, type Told } from './clients/payload';
import { briefing, guarded, leaveTrace, observe } from './observe';

const READERS: Record<string, () => (payload: Data) => Told | undefined> = {
  claude: () => (require('./clients/claude') as typeof Claude).readClaude,
  codex: () => (require('./clients/codex') as typeof Codex).readCodex,
  gemini: () => (require('./clients/gemini') as typeof Gemini).readGemini,
  opencode: () => (require('./clients/opencode') as typeof Opencode).readOpencode,
};

const { env } = process;
const source = process.argv[2] ?? 'hook';
const placeOf = (folder = '.') => locate(existsSync(folder) ? folder : '.', env, { quick: true });

function handle(input: string): void {
  if (env.KNACK_RUN_ID || !input.trim()) return;
  const payload = data(parse(input));
  const event = text(payload.hook_event_name);
  const given = text(payload.cwd) ?? process.cwd();
  const cwd = existsSync(given) ? realpathSync.native(given) : given;
  const place = placeOf(cwd);
  const recall = !env.KNACK_NO_INSTINCTS;

  let context;
  if (event === 'SessionStart') {
    context = recall ? briefing(place, source) : undefined;
  } else {
    const told = READERS[source]?.()({ ...payload, cwd });
    if (!told) return;
    const at = Date.now();
    const id = text(payload.tool_use_id) ?? `${at.toString(36)}-${process.pid}`;
    const about = { id, at, source, cwd, session: text(payload.session_id), agent: text(payload.agent_type) };
    [context] = observe(place, [{ ...about, ...told }], { recall });
  }
  if (context)
    writeSync(
      1,
      JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: context } }),
    );
}

function parse(input: string): unknown {
  try {
    return JSON.parse(input.replace(/^\ufeff/, ''));
  } catch {
    // The parser's own message would quote a part of the input, and so maybe a part of a secret.
    throw new Error(`its input was not JSON (${input.length} characters)`);
  }
}

try {
  handle(readFileSync(0, 'utf8'));
} catch (error) {
  guarded(placeOf(), source, (home) => leaveTrace(home, source, error));
}
