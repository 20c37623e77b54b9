// What a client runs on each event: `node hook.js <client>`. It always exits 0.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { locate } from '#disk';
import { findLearningPaths, learningPathsOf } from '../record/paths';
import { loadCompiled } from './compiled';
import type * as Handle from './handle';

const { env } = process;
const source = process.argv[2] ?? 'hook';
const RARE_EVENTS = ['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'BeforeAgent', 'PostToolUseFailure'];
const FAILURE = /PostToolUseFailure|Exit Code: |"exit":[1-9]/;

function start(input: string): void {
  let payload: { cwd?: unknown; hook_event_name?: unknown } | undefined;
  try {
    payload = Object(JSON.parse(input.replace(/^\ufeff/, ''))) as object;
  } catch {
    // The handler leaves the trace.
  }
  const given = typeof payload?.cwd === 'string' ? payload.cwd : process.cwd();
  const cwd = existsSync(given) ? realpathSync.native(given) : undefined;
  const place = locate(cwd ?? '.', env, { quick: true });
  try {
    if (!findLearningPaths(place)) return;
  } catch {
    // The handler meets the same fault in the configuration, and leaves the trace.
  }
  const bundle = (name: string, purpose: string, load?: (name: string) => unknown) =>
    loadCompiled(learningPathsOf(place), join(__dirname, name), purpose, load);
  const { handle } = bundle(
    'handle.js',
    // The compiled form holds only what its first process ran, so a rare event must not make the usual one's.
    RARE_EVENTS.includes(String(payload?.hook_event_name)) ? 'rare' : 'event',
    (name) =>
      name.endsWith('/outcomes')
        ? bundle('outcomes.js', FAILURE.test(input) ? 'failure' : 'other')
        : require(name), // eslint-disable-line @typescript-eslint/no-require-imports
  ) as typeof Handle;
  handle(place, source, payload && { ...payload, cwd: cwd ?? given });
}

try {
  const input = readFileSync(0, 'utf8');
  if (!env.KNACK_RUN_ID && input.trim()) start(input);
} catch (error) {
  process.stderr.write(`nx-knack: ${(error as Error).message}\n`);
}
// All its work is synchronous, and an orderly end would only take Node apart.
process.exit(0);
