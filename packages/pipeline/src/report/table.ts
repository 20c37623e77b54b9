import type { RunResult } from '#core';
import { plainText } from '#diagnose';
import { alignColumns, count, formatDuration, mark, nameSome, oneLine, PLAIN, type Style } from '#terminal';
import { STAGES } from '../plan/project';
import type { PipelineResult, StageResult } from './result';

const MARKS = { passed: 'succeeded', failed: 'failed', skipped: 'skipped', 'not-run': 'pending' };
const COLOURS = { passed: 'green', failed: 'red', skipped: 'dim', 'not-run': 'dim' } as const;
const STAGE_COLUMNS = [{ least: 9 }, { least: 7, right: true }];
const WIDEST_COMMAND = 72;

/** The table, and the digest of each failure. One project has a row for each stage; several, one row each. */
export function renderResults(results: PipelineResult[], style: Style): string {
  const [only] = results;
  if (!only) return '';
  const table = results.length === 1 ? stageRows(only, style) : projectRows(results, style);
  const digests = results.flatMap(({ project, stages, known }) =>
    stages
      .filter(({ digest }) => digest)
      .flatMap(({ stage, command = '', digest = '' }) => [
        '',
        `${style.paint('red', `${oneLine(project)}: ${stage} failed`)} ${style.paint('dim', `(${oneLine(command)})`)}`,
        ...plainText(digest)
          .split('\n')
          .map((line) => `  ${line}`.trimEnd()),
      ])
      .concat(known ? ['', ...known.split('\n').map((line) => `  ${line}`)] : []),
  );
  const folder =
    results.length === 1
      ? only.folder
      : only.folder.replace(/^(\.knack\/out\/)(.*\/)?/s, '$1<project folder>/');
  return [...table, ...digests, '', `Results: ${oneLine(folder)}/{results.json,junit.xml}`, ''].join('\n');
}

/** What stands for the table where Nx replays or repeats a task's output. */
export function renderBrief({ stages, folder }: PipelineResult): string {
  const told = stages.map(({ stage, status, reason = '' }) =>
    status === 'skipped' ? `${stage} skipped (${oneLine(reason)})` : `${stage} ${status.replace('-', ' ')}`,
  );
  return `${told.join(', ')}\nResults: ${oneLine(folder)}\n`;
}

/** What the fixes changed, and how to take that back. */
export function renderFixes({ status, changes, outside, warnings, runId }: RunResult): string {
  const paths = changes.map(({ path }) => path);
  const kept = status === 'succeeded' && paths.length > 0;
  const lines = [
    ...warnings.map((warning) => `Note: ${warning}`),
    ...(outside.length > 0
      ? [`Changed outside the projects, which a rollback leaves alone: ${nameSome(outside)}`]
      : []),
    kept ? `Fixed ${count(paths.length, 'file')}: ${nameSome(paths)}` : 'The fixes changed no file.',
    ...(kept ? [`See them: knack diff ${runId}`, `Undo: knack rollback ${runId}`] : []),
  ];
  return lines.map((line) => `${oneLine(line)}\n`).join('');
}

function stageRows({ project, status, stages }: PipelineResult, style: Style): string[] {
  const rows = stages.map((result) => {
    const { stage, reason = '', command = '' } = result;
    const ran = result.status === 'passed' || result.status === 'failed';
    // Without a terminal the mark is the word itself.
    const word = style.terminal ? `${result.status.replace('-', ' ')}: ` : '';
    const detail = ran ? oneLine(command, WIDEST_COMMAND) + testsOf(result) : word + oneLine(reason);
    const time = ran ? timeOf(result) : '';
    const [cells = []] = alignColumns([[stage, time]], STAGE_COLUMNS);
    return `  ${mark(MARKS[result.status], style)} ${cells.join(' ')}  ${style.paint('dim', detail)}`;
  });
  return [`${style.paint('bold', oneLine(project))}: ${status}`, ...rows];
}

function projectRows(results: PipelineResult[], style: Style): string[] {
  const cellOf = (result: StageResult) =>
    `${mark(MARKS[result.status], PLAIN).trim()}${result.status === 'passed' ? ` ${timeOf(result)}` : ''}`;
  const sorted = results.toSorted((a, b) => a.project.localeCompare(b.project));
  const shown = STAGES.slice(0, Math.max(...results.map(({ stages }) => stages.length)));
  const heading = ['project', ...shown];
  const rows = sorted.map(({ project, stages }) => [oneLine(project), ...stages.map(cellOf)]);
  const [titles = [], ...aligned] = alignColumns([heading, ...rows]);
  const lines = aligned.map((row, index) =>
    row.map((padded, at) => {
      const cell = at === row.length - 1 ? padded.trimEnd() : padded;
      const status = sorted[index]?.stages[at - 1]?.status;
      return status ? style.paint(COLOURS[status], cell) : cell;
    }),
  );

  const skipped = new Map<string, string[]>();
  for (const { project, stages } of sorted) {
    for (const { stage, reason } of stages.filter(({ status }) => status === 'skipped')) {
      const key = `${stage}: ${reason}`;
      skipped.set(key, [...(skipped.get(key) ?? []), project]);
    }
  }
  return [
    style.paint('bold', titles.join('  ').trimEnd()),
    ...lines.map((line) => line.join('  ')),
    ...(skipped.size > 0 ? [''] : []),
    ...[...skipped].map(([why, projects]) =>
      style.paint('dim', oneLine(`Skipped ${why} (${nameSome(projects)})`)),
    ),
  ];
}

function timeOf({ cached, durationMs }: StageResult): string {
  return cached ? 'cached' : formatDuration(durationMs);
}

function testsOf({ tests }: StageResult): string {
  if (!tests) return '';
  const told = (['failed', 'passed', 'skipped'] as const).filter((key) => tests[key] > 0);
  return told.length > 0 ? ` (${told.map((key) => `${tests[key]} ${key}`).join(', ')})` : '';
}
