// Which git commands a run's own processes ran. Git itself writes them down, in its Trace2 event format.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder, parseJsonLines, readIfThere } from '#disk';
import type { Environment } from '../task';

const FOLDER = 'git-trace';
const FILE = 'events.jsonl';
const VARIABLES = ['GIT_TRACE2_EVENT', 'GIT_TRACE2_EVENT_BRIEF'] as const;
/** A command with no recorded end was killed. It is taken to have lived this long at most. */
const UNENDED_MS = 60_000;

export interface GitCall {
  /** The subcommand, with aliases resolved. */
  name: string;
  args: string[];
  /** The top of the working tree that it ran in. */
  worktree?: string;
  startedAt: number;
  endedAt: number;
  failed: boolean;
}

export interface GitTrace {
  file: string;
  env: Environment;
  /** The file holds command lines as they were typed, so it goes as soon as no recovery can need it. */
  stop(options: { isNeeded: boolean }): void;
}

/** The trace that this process began. Runs that overlap in it share it, as they share its environment. */
let own: { users: number; file: string; replaced: Environment; isNeeded: boolean } | undefined;

/** From now on every git that this process or its children start is written down. */
export function startGitTrace(runFolder: string): GitTrace {
  const inherited = process.env.GIT_TRACE2_EVENT;
  // The run around this one must see these commands too.
  if (!own && inherited?.endsWith(join(FOLDER, FILE)) && existsSync(dirname(inherited))) {
    return { file: inherited, env: variablesFor(inherited), stop() {} };
  }
  if (!own) {
    const file = join(makePrivateFolder(join(runFolder, FOLDER)), FILE);
    const replaced = Object.fromEntries(VARIABLES.map((name) => [name, process.env[name]]));
    own = { users: 0, file, replaced, isNeeded: false };
    Object.assign(process.env, variablesFor(file));
  }
  const trace = own;
  trace.users++;
  return {
    file: trace.file,
    env: variablesFor(trace.file),
    stop({ isNeeded }) {
      trace.isNeeded ||= isNeeded;
      if (--trace.users > 0) return;
      own = undefined;
      for (const [name, value] of Object.entries(trace.replaced)) {
        if (value === undefined) delete process.env[name];
        else process.env[name] = value;
      }
      if (!trace.isNeeded) rmSync(dirname(trace.file), { recursive: true, force: true });
    },
  };
}

interface TraceEvent {
  event: string;
  sid: string;
  time?: string;
  argv?: string[];
  name?: string;
  worktree?: string;
  code?: number;
}

export function readGitCalls(file: string): GitCall[] {
  const lines =
    readIfThere(file)?.match(/^\{"event":"(?:version|start|cmd_name|def_repo|atexit)".*$/gm) ?? [];
  const calls = new Map<string, GitCall>();
  for (const { event, sid, time = '', argv = [], name = '', worktree, code } of parseJsonLines<TraceEvent>(
    lines.join('\n'),
    1,
    file,
  )) {
    // In the brief form only a command's first and last events have a time.
    if (event === 'version') {
      const startedAt = Date.parse(time);
      calls.set(sid, {
        name: '',
        args: [],
        startedAt,
        endedAt: startedAt + UNENDED_MS,
        failed: false,
      });
    }
    const call = calls.get(sid);
    if (!call) continue;
    if (event === 'start') call.args = argv.slice(1);
    if (event === 'cmd_name') call.name = name;
    if (event === 'def_repo') call.worktree ??= worktree;
    if (event === 'atexit') Object.assign(call, { endedAt: Date.parse(time), failed: code !== 0 });
  }
  return [...calls.values()];
}

function variablesFor(file: string): Environment {
  return { GIT_TRACE2_EVENT: file, GIT_TRACE2_EVENT_BRIEF: '1' };
}
