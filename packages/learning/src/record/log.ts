import { closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createScrubber, plainText } from '#diagnose';
import { codeOf, listFolder, makeIgnoredFolder, parseJsonLines, readIfThere, treePath } from '#disk';
import { append } from './files';
import { type Observation, VERSION } from './observation';
import type { LearningPaths } from './paths';

const TAIL = 3000;
const MOST_ERROR_LINES = 30;
const LONGEST_TEXT = 16_000;
const LONGEST_READ = 2 ** 20;
export const TROUBLE = /error|fail|exception|traceback|panic|not found|denied|[✗✖✕×]/i;

export type Stored = Observation & { root: string };

/** Observations as they may be written: scrubbed, of bounded size, and with paths from the top of the tree. */
export function storable({ root }: LearningPaths, events: readonly Observation[]): Stored[] {
  const { text: scrub } = createScrubber(process.env);
  return events.map((seen) => cleaned(root, seen, scrub));
}

function cleaned(root: string, seen: Observation, scrub: (text: string) => string): Stored {
  const bounded = (text?: string) =>
    text === undefined ? undefined : scrub(text.slice(0, LONGEST_READ)).slice(0, LONGEST_TEXT);
  const edits = seen.edits?.slice(0, 50).flatMap(({ path, before, after, partial }) => {
    const inTree = treePath(root, resolve(seen.cwd, path));
    // A part of a side would read as a change that was never made.
    const whole =
      Math.max(before?.length ?? 0, after?.length ?? 0) <= LONGEST_TEXT && !/(^|\/)\.env/.test(inTree ?? '');
    return inTree
      ? { path: inTree, ...(whole && { before: bounded(before), after: bounded(after), partial }) }
      : [];
  });
  const { command, output, text } = seen;
  return {
    ...seen,
    root,
    command: bounded(command),
    text: bounded(text),
    output: output && shorten(output, scrub),
    edits,
  };
}

/** Adds to the file of their day. Where a sandbox makes the state folder read-only, they wait in the workspace. */
export function record(paths: LearningPaths, stored: readonly Stored[]): 'recorded' | 'waiting' {
  const lines = stored.map((one) => ({ version: VERSION, ...one }));
  const day = stored[0] && formatDay(stored[0].at);
  try {
    if (day) append(paths, join(paths.folder, 'observations', `${day}.jsonl`), lines);
    return 'recorded';
  } catch (error) {
    // Node reports a folder that it cannot make on a read-only mount as missing.
    if (!['EROFS', 'EACCES', 'EPERM', 'ENOENT'].includes(codeOf(error))) throw error;
    makeIgnoredFolder(join(spoolOf(paths), '..'), 0o700);
    append(paths, spoolOf(paths), lines);
    return 'waiting';
  }
}

/** Takes what has waited in the workspace. `use` must record it. */
export function drainSpool(paths: LearningPaths, use: (waiting: Stored[]) => void): void {
  const taken = `${spoolOf(paths)}.taken`;
  if (readIfThere(taken) === undefined && readIfThere(spoolOf(paths)) !== undefined)
    renameSync(spoolOf(paths), taken);
  const text = readIfThere(taken);
  if (text === undefined) return;
  use(parseJsonLines(text, VERSION, taken));
  rmSync(taken, { force: true });
}

/** The files of observations, oldest first. */
export function logFiles(paths: LearningPaths): string[] {
  const folder = join(paths.folder, 'observations');
  return listFolder(folder).flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : []));
}

/** The compressed files of what has been analysed, oldest first. */
export function archiveFiles(paths: LearningPaths): string[] {
  const folder = join(paths.folder, 'archive');
  return listFolder(folder).flatMap((name) => (name.endsWith('.gz') ? join(folder, name) : []));
}

export function readLog(file: string, lastBytes = Infinity): Stored[] {
  const text = file.endsWith('.gz')
    ? process.getBuiltinModule('node:zlib').gunzipSync(readFileSync(file)).toString()
    : readTail(file, lastBytes);
  return parseJsonLines(text, VERSION, file);
}

/** The latest observations of this working tree, oldest first. */
export function recent(paths: LearningPaths): Stored[] {
  const all = logFiles(paths)
    .slice(-2)
    .flatMap((file) => readLog(file, LONGEST_READ));
  return all.filter(({ root }) => root === paths.root);
}

/** The last bytes of a file, or those from an offset on. */
export function readTail(file: string, bytes: number, from?: number): string {
  const fd = openSync(file, 'r');
  try {
    const { size } = fstatSync(fd);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return buffer.toString('utf8', 0, readSync(fd, buffer, 0, buffer.length, from ?? size - buffer.length));
  } finally {
    closeSync(fd);
  }
}

/** Long output keeps its errors and its end. It is scrubbed first, since half a secret no longer looks like one. */
function shorten(output: string, scrub: (text: string) => string): string {
  const half = LONGEST_READ / 2;
  const read =
    output.length > LONGEST_READ
      ? `${output.slice(0, half).replace(/\S{1,500}$/, '')}\n${output.slice(-half).replace(/^\S+/, '')}`
      : output;
  const clean = scrub(plainText(read));
  if (clean.length <= TAIL * 2) return clean;
  const errors = clean
    .slice(0, -TAIL)
    .split('\n')
    .filter((line) => TROUBLE.test(line));
  const kept = errors.slice(0, MOST_ERROR_LINES).map((line) => line.slice(0, 300));
  return [...kept, `[shortened from ${output.length} characters]`, clean.slice(-TAIL)].join('\n');
}

/** In UTC. `toISOString` would load the time zones, on every event of a hook. */
function formatDay(at: number): string {
  const date = new Date(at);
  const parts = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}

function spoolOf({ workspace }: LearningPaths): string {
  return join(workspace, '.knack/state/spool.jsonl');
}
