import type { Readable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Scrubber } from '#diagnose';
import { describeCommand, hasCode, messageOf } from '#disk';
import { endProcesses, OWNERS } from './end';
import { startMeter, type Usage } from './meter';
import { BoundedText } from './output';
import { exists } from './table';

/** A string goes through the shell. A list is a program and its arguments, and no shell sees it. */
export type Command = string | readonly string[];

export interface CommandResult {
  command: string;
  /** `null` if it died by a signal or never started. */
  exitCode: number | null;
  signal?: string;
  /** Why it could not be started. */
  startError?: string;
  /** We ended it, because its task was cancelled or timed out. */
  cutOff: boolean;
  /** Exactly as written, up to about a megabyte each; then the start and the end. */
  stdout: string;
  stderr: string;
  /** Both, in the order they arrived, with secrets scrubbed. */
  output: string;
  /** The middle of `stdout` is missing. The task's log has all of it. */
  truncated: boolean;
  metrics: Usage & { wallMs: number };
}

interface Launch {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string;
  signal: AbortSignal;
  /** Marks the command and all that it starts. */
  owner: string;
  scrubber: Scrubber;
  /** Gets scrubbed output, as it arrives. Must not throw. */
  onOutput(text: string): void;
  onStdout?: (chunk: string) => void;
  keepsAllOutput?: boolean;
  /** Must not throw. */
  onStart(pid: number): void;
  /** `lingers` says that it left processes in the background. Must not throw. */
  onExit(pid: number, lingers: boolean): void;
}

const KEPT_CHARACTERS = 1 << 20;
const KEPT_OF_BOTH = 4 << 20;
/** A check's only error may stand anywhere. Past this, a diagnosis says that it has not read everything. */
const KEPT_OF_CHECK = 128 << 20;
const DRAIN_MS = 100;

/** Runs a command in a process group of its own, with no terminal to wait on. Failure is a result. */
export async function launch(command: Command, options: Launch): Promise<CommandResult> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a run without commands never loads it
  const { execa } = require('execa') as typeof import('execa');
  const { cwd, env, input, signal, owner } = options;
  const [file = '', ...args] = typeof command === 'string' ? [command] : command;
  const startedAt = performance.now();
  const subprocess = execa(file, args, {
    cwd,
    env: { ...env, PWD: cwd, [OWNERS]: env[OWNERS] ? `${env[OWNERS]},${owner}` : owner },
    extendEnv: false,
    shell: typeof command === 'string',
    detached: process.platform !== 'win32',
    stdin: input === undefined ? 'ignore' : 'pipe',
    buffer: false,
    reject: false,
    cleanup: false,
  });
  const result = { command: describeCommand(command), cutOff: false, truncated: false };
  const { pid } = subprocess;
  if (pid === undefined) {
    const { cause } = await subprocess;
    const missing = hasCode(cause, 'ENOENT') && !messageOf(cause).includes('"cwd"');
    const startError = missing ? `${file} was not found` : messageOf(cause).replace(/\n.*/s, '');
    return {
      ...result,
      exitCode: null,
      startError,
      stdout: '',
      stderr: '',
      output: '',
      metrics: { wallMs: 0 },
    };
  }

  const meter = startMeter(pid);
  options.onStart(pid);
  // A program need not read its input.
  subprocess.stdin?.on('error', () => {}).end(input);
  const output = new BoundedText(options.keepsAllOutput ? KEPT_OF_CHECK : KEPT_OF_BOTH);
  const stdout = collect(subprocess.stdout, output, options);
  const stderr = collect(subprocess.stderr, output, options);
  if (options.onStdout) subprocess.stdout.on('data', options.onStdout);

  let ending: Promise<unknown> | undefined;
  const end = () => (ending ??= endProcesses({ groups: [pid], owner }));
  const exit = await new Promise<{ code: number | null; signal: string | null; usage: Usage }>(
    (resolve, reject) => {
      const onAbort = () => end().catch(reject);
      subprocess.once('exit', (code, name) => {
        signal.removeEventListener('abort', onAbort);
        resolve({ code, signal: name, usage: meter.stop() });
      });
      if (signal.aborted) void onAbort();
      else signal.addEventListener('abort', onAbort);
    },
  );
  const wallMs = performance.now() - startedAt;
  await ending;
  await drain([stdout, stderr]);
  options.onExit(pid, process.platform !== 'win32' && exists(-pid));

  return {
    ...result,
    exitCode: exit.code,
    ...(exit.signal && { signal: exit.signal }),
    cutOff: ending !== undefined,
    stdout: stdout.text.toString(),
    stderr: stderr.text.toString(),
    output: output.toString(),
    truncated: stdout.text.truncated,
    metrics: { wallMs, ...exit.usage },
  };
}

function collect(stream: Readable, output: BoundedText, { scrubber, onOutput }: Launch) {
  const text = new BoundedText(KEPT_CHARACTERS);
  let scrubbing = scrubber.stream();
  const pass = (clean: string) => {
    if (!clean) return;
    output.add(clean);
    onOutput(clean);
  };
  const flush = () => {
    pass(scrubbing.end());
    scrubbing = scrubber.stream();
  };
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    text.add(chunk);
    pass(scrubbing.write(chunk));
  });
  const closed = new Promise<void>((resolve) => stream.once('end', resolve).once('close', resolve)).then(
    flush,
  );
  return { stream, text, closed, flush };
}

/** A background process may hold the pipes open long after the command has exited. */
async function drain(pipes: ReturnType<typeof collect>[]): Promise<void> {
  const closed = Promise.all(pipes.map((pipe) => pipe.closed)).then(() => true);
  let timer: NodeJS.Timeout | undefined;
  const patience = new Promise<false>((resolve) => (timer = setTimeout(resolve, DRAIN_MS, false)));
  const done = await Promise.race([closed, patience]);
  clearTimeout(timer);
  if (done) return;
  // The timer may have fired first only because the event loop was busy.
  await nextTurn();
  await sleep(1);
  for (const { stream, flush } of pipes) {
    flush();
    (stream as Readable & { unref?(): void }).unref?.();
  }
}
