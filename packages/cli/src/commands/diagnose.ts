import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { locatorFor, withSummarizedLogs } from '#checks';
import { validate } from '#config';
import { scrubberFor } from '#core';
import { diagnose, digest, type Locator, plainText, type Run } from '#diagnose';
import { hasCode, tryParseJson, UsageError } from '#disk';
import { withoutCiCommands } from '#terminal';
import type { Flags } from '../console/flags';
import { EXIT, here, printJson } from '../console/output';

export interface DigestFlags extends Flags {
  format?: 'text' | 'markdown' | 'json';
  budget?: number;
}

interface DiagnoseFlags extends DigestFlags {
  jsonl?: boolean;
  command?: string;
  exitCode?: number;
}

const runSchema = z.object({
  command: z.string(),
  exitCode: z.int().nullable().default(null),
  output: z.string(),
});

export async function diagnoseInput(flags: DiagnoseFlags): Promise<void> {
  if (process.stdin.isTTY)
    throw new UsageError(
      'knack diagnose reads from stdin, as in: knack diagnose --command "npm test" < test.log',
    );
  if (flags.jsonl) return diagnoseLines();
  const { command = '', exitCode = null } = flags;
  printDigest(scrubbed({ command, exitCode, output: await text(process.stdin) }), flags);
}

export function printDigest(
  run: Run,
  { json, format, budget }: DigestFlags,
  logPath?: string,
  known?: string,
): void {
  const locate = locatorOf(run);
  if (json) return printJson({ exitCode: run.exitCode, ...diagnose(run, locate), log: logPath, known });
  const text = digest(run, { format, budget, logPath, locate });
  process.stdout.write(`${format === 'json' ? text : withoutCiCommands(text)}\n`);
  if (known) (format === 'json' ? process.stderr : process.stdout).write(`\n${known}\n`);
}

/** A faulty line gets an answer too, so that the lines out still match the lines in. */
async function diagnoseLines(): Promise<void> {
  async function* answers() {
    let number = 0;
    for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
      number++;
      // This also drops a byte order mark.
      const trimmed = line.trim();
      if (!trimmed) continue;
      const run = readRun(trimmed);
      if (typeof run !== 'string') {
        yield `${JSON.stringify(diagnose(scrubbed(run), locatorOf(run)))}\n`;
        continue;
      }
      const message = plainText(scrubber().text(`stdin:${number}: ${run}`));
      process.exitCode = EXIT.usage;
      process.stderr.write(`${message}\n`);
      yield `${JSON.stringify({ error: { message } })}\n`;
    }
  }
  await pipeline(answers(), process.stdout, { end: false }).catch((error: unknown) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

/** The run on one line, or what is wrong with the line. */
function readRun(line: string): Run | string {
  const example = 'Each line must be like {"command": "tsc", "exitCode": 2, "output": "..."}.';
  const data = tryParseJson(line);
  if (data === undefined) return `this is not JSON. ${example}`;
  if (!line.startsWith('{')) return `this is not an object. ${example}`;
  const { value, problems } = validate(runSchema, data);
  return problems ? problems.map(({ message }) => message).join(' ') : value;
}

/** `readline` would also end a line at U+2028, which JSON allows in a string. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let open = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = chunk.split('\n');
    open += first;
    for (const line of rest) {
      yield open;
      open = line;
    }
  }
  yield open;
}

/** `diagnose` scrubs by itself, but cannot know the secrets in our environment. */
export function scrubbed(run: Run): Run {
  return { ...run, output: scrubber().text(withSummarizedLogs(run.output)) };
}

let workspace: string | undefined;

function locatorOf({ command }: Run): Locator {
  workspace ??= here().workspace;
  return locatorFor({ workspace, command, cwd: process.cwd() });
}

let made: ReturnType<typeof scrubberFor> | undefined;
function scrubber() {
  return (made ??= scrubberFor(process.env, {}));
}
