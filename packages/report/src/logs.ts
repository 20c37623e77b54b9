import { createReadStream, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isCi } from '#checks';
import { childrenOf, isLive, requireRun, type StoredRun } from '#core';
import { plainText } from '#diagnose';
import { fileNameOf, listFolder } from '#disk';
import { withoutCiCommands } from '#terminal';
import { originOf } from '#work';

const PIECE_BYTES = 2 ** 20;
const POLL_MS = 200;

export interface TaskLog {
  task: string;
  project?: string;
  file: string;
}

/** The output files of a run and of the runs nested in it, each run's in the order they were begun. */
export function logsOf(run: StoredRun): TaskLog[] {
  const origin = originOf(run);
  const project = origin && 'job' in origin ? origin.job?.project : undefined;
  const names = run.state.outline.flatMap(({ id }) => [id, `${id} (before)`]).concat('worktree setup');
  const ids = new Map(names.map((id) => [`${fileNameOf(id)}.log`, id]));
  const taskLogs = listFolder(join(run.folder, 'logs'))
    .map((name) => ({
      task: ids.get(name) ?? basename(name, '.log'),
      project,
      file: join(run.folder, 'logs', name),
    }))
    .sort((left, right) => statSync(left.file).birthtimeMs - statSync(right.file).birthtimeMs);
  return [...childrenOf(run.stateDir, run.state.header.runId).flatMap(logsOf), ...taskLogs];
}

/** A log as inert text, in large pieces that end with a line. Each state of a line that was redrawn gets its own. */
export async function* readLog(file: string): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of createReadStream(file, { encoding: 'utf8', highWaterMark: PIECE_BYTES })) {
    const text = rest + String(piece);
    const lineEnd = text.lastIndexOf('\n') + 1;
    const end = lineEnd === 0 && rest ? text.length : lineEnd;
    rest = text.slice(end);
    yield clean(text.slice(0, end));
  }
  if (rest) yield clean(`${rest}\n`);
}

/** What the tasks of a run have printed, and then what they print, in whole lines, until the run ends. */
export async function* followLogs(started: StoredRun): AsyncGenerator<{ log: TaskLog; text: string }> {
  const offsets = new Map<string, number>();
  for (;;) {
    const run = requireRun(started.stateDir, started.state.header.runId);
    const hasEnded = !isLive(run);
    for (const log of logsOf(run)) {
      const start = offsets.get(log.file) ?? 0;
      let rest = Buffer.alloc(0);
      let read = 0;
      for await (const piece of createReadStream(log.file, { start, highWaterMark: PIECE_BYTES })) {
        const bytes = Buffer.concat([rest, piece as Buffer]);
        const end = bytes.lastIndexOf('\n') + 1 || (bytes.length > PIECE_BYTES ? bytes.length : 0);
        rest = bytes.subarray(end);
        read += end;
        if (end > 0) yield { log, text: clean(bytes.toString('utf8', 0, end)) };
      }
      offsets.set(log.file, start + read);
      if (hasEnded && rest.length > 0) yield { log, text: clean(`${rest.toString()}\n`) };
    }
    if (hasEnded) return;
    await sleep(POLL_MS);
  }
}

function clean(text: string): string {
  const plain = plainText(text.replace(/\r\n?/g, '\n'));
  return isCi() ? withoutCiCommands(plain) : plain;
}
