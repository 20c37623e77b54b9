import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { suggest } from '#config';
import { isLive, listFiles, runsOf } from '#core';
import { hasCode, UsageError } from '#disk';
import {
  describeStatus,
  editsOf,
  followLogs,
  logsOf,
  readLog,
  renderByRule,
  rescueEdits,
  showDiff,
  splitByRule,
  type TaskLog,
  unifiedDiffOf,
  viewOf,
} from '#report';
import { count, formatDuration, oneLine, renderColumns, styleFor } from '#terminal';
import { findRun } from '#work';
import { printView } from '../console/conduct';
import type { Flags } from '../console/flags';
import { here, printJson } from '../console/output';

export function showRun(id: string | undefined, flags: Flags): void {
  return printView(viewOf(findRun(here(), id, 'telling')), flags, { full: true });
}

export async function printDiff(
  id: string | undefined,
  { json, byRule }: Flags & { byRule?: boolean },
): Promise<void> {
  const place = here();
  const rescue = id === undefined ? undefined : rescueEdits(place, id);
  const run = rescue ? undefined : findRun(place, id);
  const edits = run ? editsOf(run) : [rescue ?? { changes: [] }];
  const diff = await unifiedDiffOf(run ?? place, edits);
  if (byRule && run) {
    const split = splitByRule(run, diff);
    return json
      ? printJson(split)
      : void process.stdout.write(showDiff(renderByRule(split), styleFor(process.stdout)));
  }
  if (json) {
    const changes = edits.flatMap((one) => listFiles(one.changes));
    return printJson({ runId: run?.state.header.runId, changes, diff });
  }
  if (run && diff === '')
    process.stderr.write(`Run ${run.state.header.runId} changed no files. "knack runs" lists the others.\n`);
  const shown = showDiff(diff, styleFor(process.stdout));
  process.stdout.write(shown);
  if (!process.stdout.isTTY && shown !== diff)
    process.stderr.write(
      'Control codes were made visible, so this diff will not apply. --json has the exact one.\n',
    );
}

export function listRuns({ json, limit }: Flags & { limit: number }): void {
  const { stateDir, root } = here();
  const views = [];
  for (const run of runsOf(stateDir, root, ({ message }) => process.stderr.write(`${message}\n`))) {
    if (views.push(viewOf(run)) >= limit) break;
  }
  if (json) {
    const brief = views.map(({ runId, name, status, standing, startedAt, metrics, tasks }) => ({
      ...{ runId, name, status, standing, startedAt, metrics },
      tasks: tasks.map(({ id, status, project }) => ({ id, status, project })),
    }));
    return printJson(brief);
  }
  const rows = views.map(({ runId, status, standing, metrics, changes, name }) => [
    runId,
    describeStatus({ status, standing }),
    formatDuration(metrics.wallMs),
    count(changes.length, 'file'),
    oneLine(name),
  ]);
  const lines = renderColumns(rows, [{}, {}, { least: 11, right: true }, { least: 8 }]);
  process.stdout.write(`${lines.join('\n') || 'There is no run in this working tree yet.'}\n`);
}

export async function printLogs(
  id: string | undefined,
  { json, task, follow }: Flags & { task?: string; follow?: boolean },
): Promise<void> {
  const run = findRun(here(), id);
  const all = logsOf(run);
  const logs = all.filter((log) => task === undefined || log.task === task);
  if (task !== undefined && logs.length === 0 && !(follow && isLive(run))) {
    throw new UsageError(
      `This run has no log of a task "${task}".${suggest(
        task,
        all.map((log) => log.task),
      )}`,
    );
  }
  if (json)
    return printJson({ runId: run.state.header.runId, structured: join(run.folder, 'log.jsonl'), logs });

  const headingOf = (log: TaskLog) =>
    `--- ${oneLine(log.project ? `${log.project}: ${log.task}` : log.task)} ---\n`;
  async function* whole() {
    for (const log of logs.filter(({ file }) => existsSync(file))) {
      yield headingOf(log);
      yield* readLog(log.file);
    }
  }
  async function* live() {
    let last: string | undefined;
    for await (const { log, text } of followLogs(run)) {
      if (task !== undefined && log.task !== task) continue;
      yield log.file === last ? text : headingOf(log) + text;
      last = log.file;
    }
  }
  await pipeline(follow ? live() : whole(), process.stdout, { end: false }).catch((error: unknown) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}
