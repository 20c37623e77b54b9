import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listKeysOf } from '#config';
import { CommandError, type EngineCommandOptions, type TaskContext } from '#core';
import { treePath, tryParseJson } from '#disk';
import { tellActivity } from '../activity';
import { AgentError, type AgentRequest, type Usage } from '../contract';
import { costOf } from '../price';
import type { Surroundings } from '../surroundings';
import type { Client, ClientRequest, ClientSettings, Transcript } from './client';

const LONGEST_LINE = 32 * 2 ** 20;

/** Runs a client once, holds it to the budgets as it goes, and believes no success that it has not shown. */
export async function drive(
  client: Client,
  settings: ClientSettings,
  around: Surroundings,
  request: AgentRequest,
  context: TaskContext,
) {
  const { type, model, command = [type], args: more = [], price } = settings;
  const { meter } = request;
  meter.admit();
  // The checks are ours to run. Leaving them out spares most tasks a shell.
  const scripts = (request.commands ?? []).flatMap((one) => (one.name === 'checks' ? [] : one.scripts));
  const job = {
    ...jobOf(request, around, context),
    scripts: [...new Set([...scripts, ...scripts.flatMap(partsOf)])],
    env: { ...context.env, ...settings.env },
  };
  const { args, env } = client.launch(job);
  const overBudget = new AbortController();
  let reported: Usage = {};

  function report(): void {
    const { usage } = transcript;
    const { turns, inputTokens, outputTokens, usd = costOf(price, usage) } = usage;
    const now = { turns, inputTokens, outputTokens, usd };
    const grown = (Object.keys(now) as (keyof Usage)[]).filter(
      (key) => now[key] !== reported[key] && now[key] !== undefined,
    );
    if (grown.length > 0)
      meter.spend(Object.fromEntries(grown.map((key) => [key, (now[key] ?? 0) - (reported[key] ?? 0)])));
    reported = now;
  }
  const transcript: Transcript = {
    text: '',
    ended: false,
    refused: [],
    usage: {},
    uses: (tool, input) => tellActivity(context, tool, input),
    goesOn() {
      report();
      meter.admit();
    },
  };

  let rest = '';
  function read(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    try {
      for (const line of lines) {
        // These programs print notices between their events.
        const { data } = client.event.safeParse(tryParseJson(line));
        if (data !== undefined) client.read(data, transcript);
      }
      report();
    } catch (error) {
      overBudget.abort(error);
    }
  }

  const allowed =
    scripts.length > 0
      ? `\n\nYou may run only these commands, exactly as written:\n${scripts.join('\n')}`
      : '';
  const options: EngineCommandOptions = {
    input: request.prompt + allowed,
    env: { ...env, ...settings.env },
    keys: listKeysOf(settings),
    reject: false,
    signal: overBudget.signal,
    onStdout: read,
  };
  const result = await context.run(
    [...command, ...args, ...(model ? ['--model', model] : []), ...more],
    options,
  );
  if (result.startError)
    throw new AgentError(`${result.startError}. Install it, or give the agent a "command"`, {
      permanent: true,
    });
  read('\n');
  if (!transcript.usage.turns) meter.spend({ turns: 1 });
  context.signal.throwIfAborted();
  overBudget.signal.throwIfAborted();

  const { failure, permanent, refused, ended } = transcript;
  const { digest } = new CommandError({ ...result, output: result.stderr });
  if (failure) throw new AgentError(`${type} failed: ${failure.slice(0, 600)}`, { permanent });
  if (result.exitCode !== 0)
    throw new AgentError(`${type} ended with ${result.signal ?? `exit code ${result.exitCode}`}`, { digest });
  if (refused.length > 0)
    throw new AgentError(
      `${type} was refused ${[...new Set(refused)].join(', ')}. If the task needs that, allow it with "commands", "writes" or "edits"`,
    );
  if (!ended)
    throw new AgentError(`${type} exited without saying that it had finished`, {
      digest: digest || result.output.slice(-600),
    });
  return { text: transcript.text };
}

function jobOf(
  request: AgentRequest,
  { workspace }: Surroundings,
  context: TaskContext,
): Omit<ClientRequest, 'scripts' | 'env'> {
  const { writes, edits } = request;
  return {
    ...request,
    workspace,
    cwd: context.cwd,
    folders: edits
      ? (writes?.folders ?? []).filter(
          (folder) => existsSync(folder) && treePath(context.cwd, folder) === undefined,
        )
      : [],
    file(name, text) {
      writeFileSync(join(context.artifactsDir, name), text);
      return join(context.artifactsDir, name);
    },
  };
}

/** These programs judge each part of `a && b | c` by itself. */
function partsOf(script: string): string[] {
  const parts = script.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^;&|\n()])+/g) ?? [];
  return parts
    .flatMap((part) => [part.trim(), part.replace(/\s+\d?[<>&]+\s*\S+/g, '').trim()])
    .filter(Boolean);
}
