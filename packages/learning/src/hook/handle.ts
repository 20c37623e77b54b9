import { writeSync } from 'node:fs';
import type { WorkspacePaths } from '#disk';
import { readClaude } from '../clients/claude';
import { readCodex } from '../clients/codex';
import { readGemini } from '../clients/gemini';
import { readOpencode } from '../clients/opencode';
import { type Data, text, type Told } from '../clients/payload';
import { briefing, guarded, observeIn } from '../observe';
import { endSession } from '../record/wake';

const READERS: Record<string, (payload: Data) => Told | undefined> = {
  claude: readClaude,
  codex: readCodex,
  gemini: readGemini,
  opencode: readOpencode,
};

/** Records one event of a client, and answers with what is known. There is no payload if the input was not JSON. */
export function handle(
  place: WorkspacePaths,
  source: string,
  payload: (Data & { cwd: string }) | undefined,
): void {
  guarded(place, source, (paths) => {
    // The parser's own message would quote a part of the input, and so maybe a part of a secret.
    if (!payload) throw new Error('its input was not JSON');
    const event = text(payload.hook_event_name);
    if (event === 'SessionEnd') return endSession(paths, text(payload.session_id));
    const recall = !process.env.KNACK_NO_INSTINCTS;
    const told = READERS[source]?.(payload);
    const at = Date.now();
    const id = text(payload.tool_use_id) ?? `${at.toString(36)}-${process.pid}`;
    const about = {
      id,
      at,
      source,
      cwd: payload.cwd,
      session: text(payload.session_id),
      agent: text(payload.agent_type),
      durationMs: typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined,
    };
    const context =
      event === 'SessionStart'
        ? briefing(paths, about, recall)
        : told && observeIn(paths, [{ ...about, ...told }], { recall })[0];
    if (context)
      writeSync(
        1,
        JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: context } }),
      );
  });
}
