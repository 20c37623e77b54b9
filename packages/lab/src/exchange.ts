// One tiny real exchange with an agent: it must read a file, and say what is in it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AgentError, type AgentHealth, type AgentRequest, createAgent, isModel } from '#agents';
import type { AgentSettings } from '#config';
import { messageOf, randomHex } from '#disk';
import { count } from '#terminal';
import { askAlone } from '#workflow';

const PATIENCE_MS = 300_000;
const MOST_TURNS = 5;
const PROMPT = 'Read the file word.txt, and answer with only the word that is in it.';

export async function tryExchange(settings: AgentSettings, workspace: string): Promise<AgentHealth> {
  if (!isModel(settings))
    return exchange(settings, workspace, 'Check that it is logged in, and may read files');
  if (settings.tools === 'text')
    return exchange(settings, workspace, 'Choose a stronger "model", or set "tools" to "auto"');

  const native = await exchange(
    { ...settings, tools: 'native' },
    workspace,
    'Set "tools" to "text", or turn on the server\'s parser of tool calls',
  );
  if (native.ok || settings.tools === 'native' || !native.detail.includes('"tools"')) return native;
  const inText = await exchange(
    { ...settings, tools: 'text' },
    workspace,
    'It does neither by tools nor in text. Choose a stronger "model"',
  );
  return inText.ok
    ? { ok: true, detail: `${inText.detail}, but only in the text format. Set "tools" to "text"` }
    : inText;
}

async function exchange(settings: AgentSettings, workspace: string, advice: string): Promise<AgentHealth> {
  const folder = mkdtempSync(join(tmpdir(), 'knack-doctor-'));
  const word = `knack${randomHex(3)}`;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let turns = 0;
  const meter: AgentRequest['meter'] = {
    left: () => ({ turns: MOST_TURNS - turns }),
    admit() {
      if (turns >= MOST_TURNS) throw new AgentError(`it gave no answer in ${MOST_TURNS} turns. ${advice}`);
    },
    spend: (usage) => void (turns += usage.turns ?? 0),
  };
  try {
    writeFileSync(join(folder, 'word.txt'), `${word}\n`);
    // A program's path starts at the workspace, and a model's tools must not see it.
    const agent = createAgent(settings, { workspace: settings.type === 'command' ? workspace : folder });
    const { text } = await askAlone(
      (context) => agent.ask({ prompt: PROMPT, edits: false, meter }, context),
      { cwd: folder, signal },
    );
    if (text.includes(word))
      return { ok: true, detail: `it read a file and answered, in ${count(turns, 'turn')}` };
    return { ok: false, detail: `it answered without reading the file that it was asked for. ${advice}` };
  } catch (error) {
    return { ok: false, detail: signal.aborted ? 'it gave no answer in five minutes' : messageOf(error) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
