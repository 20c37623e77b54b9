// A scripted agent's log: one line of JSON for each call.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export function recordCall(logPath, call) {
  appendFileSync(logPath, `${JSON.stringify(call)}\n`);
}

export function readCalls(logPath) {
  if (!existsSync(logPath)) return [];
  const lines = readFileSync(logPath, 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}
