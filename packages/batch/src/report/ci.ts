// What a job on GitHub Actions shows: a Markdown summary, and annotations.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { scrubberFor } from '#core';
import { plainText } from '#diagnose';
import { lastProjectGraph, outputFolder, treePath, type WorkspacePaths } from '#disk';
import type { PipelineResult } from '#pipeline';
import { count, oneLine } from '#terminal';
import { describeSpent } from '../state/spending';
import type { RunView } from './view';

/** GitHub shows no more for a step. */
const MOST_ANNOTATIONS = 10;
const MOST_DETAILS = 30;

export interface CiReport {
  markdown: string;
  annotations: string[];
}

/** Of the pipelines whose results are on disk. */
export function reportOnPipelines(place: WorkspacePaths, target: string): CiReport {
  const results = lastProjectGraph(place.workspace).flatMap(({ folder }) => {
    const file = join(place.workspace, outputFolder(folder, target), 'results.json');
    return existsSync(file) ? { ...(JSON.parse(readFileSync(file, 'utf8')) as PipelineResult), folder } : [];
  });
  const failures = results.flatMap(({ project, folder, stages }) =>
    stages
      .filter(({ status }) => status === 'failed')
      .map((stage) => ({ ...stage, folder, title: `${project}: ${stage.stage}` })),
  );
  const annotations = failures.flatMap(({ title, folder, reason = 'failed', diagnosis }) =>
    (diagnosis?.diagnostics.length
      ? diagnosis.diagnostics
      : [{ message: reason, path: undefined, file: undefined, line: undefined }]
    ).map(({ message, path, file, line }) => {
      const found = path
        ? join(place.workspace, path)
        : file &&
          [folder, ''].map((from) => resolve(place.workspace, posix.join(from, '.'), file)).find(existsSync);
      return annotation(message, {
        title,
        file: found && treePath(place.root, found),
        line: found && line?.toString(),
      });
    }),
  );
  const passed = results.filter(({ status }) => status === 'passed').length;
  return finished(
    [
      `## Checks: ${passed} of ${count(results.length, 'project')} pass`,
      ...failures.slice(0, MOST_DETAILS).map(({ title, digest, reason }) => detail(title, digest || reason)),
    ],
    annotations,
  );
}

export function reportOnRun({ name, status, parts, spent }: RunView): CiReport {
  const shown = parts.filter((part) => part.status !== 'succeeded' || part.changes.length > 0);
  const rows = shown.map(
    (part) =>
      `| ${inline(part.id)} | ${part.status} | ${part.status === 'succeeded' ? part.changes.length : 0} | ${part.cache ?? ''} |`,
  );
  const failed = parts.flatMap(({ id, error }) => (error ? { id, ...error } : []));
  return finished(
    [
      `## ${inline(name)}: ${status}`,
      ['| Project | Status | Files changed | Cache |', '| --- | --- | --- | --- |', ...rows].join('\n'),
      ...(spent ? [`Agents: ${describeSpent(spent)}`] : []),
      ...failed
        .slice(0, MOST_DETAILS)
        .map(({ id, message, digest = '' }) => detail(id, `${message}\n${digest}`)),
    ],
    failed.map(({ id, message }) => annotation(message, { title: id })),
  );
}

function finished(blocks: string[], annotations: string[]): CiReport {
  return scrubberFor(process.env, {}).value({
    markdown: `${blocks.join('\n\n')}\n\n`,
    annotations: annotations.slice(0, MOST_ANNOTATIONS),
  });
}

function inline(text: string): string {
  return oneLine(text, 200).replace(/[\\`*_[\]<>|#!~&@]/g, '\\$&');
}

/** An indented block, which no text within it can end. */
function detail(title: string, text = ''): string {
  return `### ${inline(title)}\n\n${plainText(text).slice(0, 4000).trim().replace(/^/gm, '    ')}`;
}

function annotation(message: string, properties: Record<string, string | undefined>): string {
  const escaped = (text: string, signs: RegExp) => plainText(text).replace(signs, encodeURIComponent);
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value ? `${key}=${escaped(value, /[%\r\n:,]/g)}` : [],
  );
  return `::error ${given.join(',')}::${escaped(message, /[%\r\n]/g)}`;
}
