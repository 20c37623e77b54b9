import { text as readAll } from 'node:stream/consumers';
import {
  annotateFindings,
  beginTurn,
  endTurn,
  GATE_MARK,
  type GuardRequest,
  judgeBranch,
  renderGuardReport,
} from '#batch';
import { scrubberFor } from '#core';
import { noteDotenv } from '#diagnose';
import { locate } from '#disk';
import { withoutCiCommands } from '#terminal';
import type { Flags } from '../console/flags';
import { EXIT, here, printJson, withSignal } from '../console/output';

export async function guard({
  json,
  strict,
  ...request
}: Flags & GuardRequest & { strict?: boolean }): Promise<void> {
  const report = scrubberFor(process.env, {}).value(await judgeBranch(here(), request));
  const annotations = process.env.GITHUB_ACTIONS ? annotateFindings(report).map((line) => `${line}\n`) : [];
  if (json) printJson(report);
  else process.stdout.write(withoutCiCommands(renderGuardReport(report)) + annotations.join(''));
  const fails = report.verdict === 'cheat' || (strict && report.verdict === 'doubtful');
  process.exitCode = fails ? EXIT.failed : EXIT.succeeded;
}

/** What a client runs at each prompt, and when its agent wants to stop. */
export async function gate(client: string): Promise<void> {
  const payload = Object(JSON.parse(await readAll(process.stdin))) as Record<string, unknown>;
  if (process.env.KNACK_RUN_ID) return;
  const place = locate(String(payload.cwd ?? '.'));
  const session = String(payload.session_id);
  if (!/^(Stop|AfterAgent)$/.test(String(payload.hook_event_name))) {
    const prompt = String(payload.prompt);
    if (!prompt.includes(GATE_MARK) && !prompt.startsWith('<task-notification>')) beginTurn(place, session);
    return;
  }
  noteDotenv(place.workspace);
  const answer = scrubberFor(process.env, {}).value(
    await withSignal((signal) => endTurn(place, session, signal)),
  );
  if (answer.type === 'closed')
    printJson({ decision: client === 'gemini' ? 'deny' : 'block', reason: answer.reason });
  if (answer.type === 'given up') printJson({ systemMessage: answer.reason });
}
