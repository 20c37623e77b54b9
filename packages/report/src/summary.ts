import { relative } from 'node:path';
import type { TreeRestore } from '#core';
import {
  abridge,
  alignColumns,
  count,
  formatBytes,
  formatDuration,
  labelOf,
  mark,
  oneLine,
  withoutCiCommands,
} from '#terminal';
import { renderAccount, renderNeed, type SummaryOptions } from './account-lines';
import { accountFor, isOfRepair, listNeeds } from './review/account';
import { describeStatus, hasGoodEdits, isLeftStanding, listNextSteps } from './review/standing';
import { describeSpent } from './view/spent';
import { agentLines } from './agent-lines';
import type { ProjectView, RunView } from './view/view';

const MOST_FILES = 12;
const LETTERS = { added: 'A', modified: 'M', deleted: 'D' };

export function renderSummary(view: RunView, options: SummaryOptions): string {
  return [...view.parts.map((part) => renderProject(part, options)), renderEnding(view, options)].join('\n');
}

export function renderProject(part: ProjectView, options: SummaryOptions): string {
  const { style } = options;
  const account = isOfRepair(part) ? accountFor(part) : undefined;
  const lines = [
    ...(account ? renderAccount(account, part, options) : []),
    ...stepLines(part, options),
    ...agentLines(part, options.full),
    ...(options.full && part.missed ? [`Not in the cache: ${oneLine(part.missed)}`] : []),
    ...(account
      ? []
      : listNeeds(part).flatMap((need) =>
          need.type === 'note' ? [] : ['', ...renderNeed(need, part, options), ''],
        )),
    ...changeLines(part, options),
    ...list('Changed outside "writes" meanwhile, and left alone', part.outside, options),
    ...list(
      'Changed meanwhile by you or by a check. Those changes stay, and are not in the patch',
      part.savedMeanwhile,
      options,
    ),
    ...(part.outsideRescue && (part.outside.length > 0 || options.full)
      ? [`If a task did that, get back what was there: knack apply ${part.outsideRescue}`]
      : []),
    ...part.restores.flatMap((restore) => restoreLines(restore, part, options)),
    ...list(
      'Changed by the run, but ignored and so not restored (build or install again if it is stale)',
      inAny(part, 'stale'),
      options,
    ),
    ...list('Ignored, and deleted during the run; there is no copy', inAny(part, 'vanished'), options),
    ...part.remains.map((remain) => style.paint('red', `Not undone: ${oneLine(remain)}`)),
    ...(account
      ? []
      : listNeeds(part).flatMap((need) => (need.type === 'note' ? renderNeed(need, part, options) : []))),
  ];
  const heading = `${style.paint('bold', oneLine(part.id))}: ${headline(part)}`;
  const indented = lines.map((line) => `  ${line}`.trimEnd());
  return withoutCiCommands(`${[heading, ...indented].join('\n')}\n`);
}

/** The lines that stand once for the whole run: how it ended, where its logs are, and what can be done next. */
export function renderEnding(view: RunView, { style, cwd }: SummaryOptions): string {
  const { runId, metrics, parts } = view;
  const used = [
    metrics.cpuMs !== undefined && `CPU ${formatDuration(metrics.cpuMs)}`,
    metrics.peakMemoryBytes !== undefined && `peak ${formatBytes(metrics.peakMemoryBytes)}`,
  ].filter(Boolean);
  const near = relative(cwd, view.folder);
  const told = parts.some(({ error }) => error);
  const lines = [
    ...view.warnings.map((warning) => style.paint('yellow', `Note: ${oneLine(warning)}`)),
    ...(view.error && !told ? [style.paint('red', oneLine(view.error.message))] : []),
    `Run ${runId} ${style.paint(colourOf(view), describeStatus(view))} in ${formatDuration(metrics.wallMs)}${used.length > 0 ? ` (${used.join(', ')})` : ''}`,
    ...(view.spent && parts.length > 1 ? [`Spent in all: ${describeSpent(view.spent)}`] : []),
    `Logs: ${near.startsWith('..') ? view.folder : near}`,
    ...listNextSteps(view),
    '',
  ];
  return withoutCiCommands(lines.join('\n'));
}

function colourOf({ status, standing }: RunView): 'green' | 'yellow' | 'red' {
  if (standing || status === 'waiting' || status === 'running') return 'yellow';
  return status === 'succeeded' ? 'green' : 'red';
}

function headline(part: ProjectView): string {
  if (part.cache === 'up-to-date') return 'up to date: it produced this very tree';
  const details = [
    part.cache === 'hit' && 'patch replayed from the cache',
    part.isolated && 'worked in a copy',
  ].filter(Boolean);
  return `${describeStatus(part)}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

function stepLines({ steps }: ProjectView, { style, full }: SummaryOptions): string[] {
  // Checks that applying had no need to repeat were shown when the work passed them.
  const shown = steps.filter(
    ({ applying, role, status }) =>
      !(applying && role && status === 'skipped' && steps.some((step) => !step.applying)),
  );
  const names = alignColumns(shown.map((step) => [oneLine(labelOf(step), 48)])).flat();
  return shown.map(({ status, metrics, attempts, compensated, question, applying, role, outputs }, index) => {
    const hasPassedBefore = role && (outputs.passedBefore === true || (applying && status === 'skipped'));
    const details = [
      attempts > 0 && !hasPassedBefore && formatDuration(metrics.wallMs).padStart(7),
      full && metrics.cpuMs !== undefined && `CPU ${formatDuration(metrics.cpuMs)}`,
      full && metrics.peakMemoryBytes !== undefined && `peak ${formatBytes(metrics.peakMemoryBytes)}`,
      attempts > 1 && `${attempts} attempts`,
      compensated && 'undone',
      question && 'for you',
      hasPassedBefore
        ? 'passed on this very tree before'
        : status === 'skipped' && style.terminal && 'skipped',
    ];
    return `${mark(status, style)} ${names[index]}  ${style.paint('dim', details.filter(Boolean).join('  '))}`;
  });
}

function changeLines(part: ProjectView, options: SummaryOptions): string[] {
  const { status, changes, proposed, runId } = part;
  const hasSucceeded = status === 'succeeded' || part.standing === 'undone';
  if (changes.length === 0) return hasSucceeded && part.cache !== 'up-to-date' ? ['No files changed.'] : [];
  const files = changes.map(({ kind, path }) => `${LETTERS[kind]} ${path}`);
  const fileCount = count(changes.length, 'file');
  if (hasGoodEdits(part))
    return proposed
      ? [...list(`Proposed edits to ${fileCount}`, files, options), `Apply them: knack apply ${runId}`]
      : list(`Changed ${fileCount}`, files, options);
  if (status === 'waiting' || status === 'running' || isLeftStanding(part))
    return list(`Edits to ${fileCount}${isLeftStanding(part) ? ', left in the tree' : ''}`, files, options);
  // A restore lists its own files.
  if (part.restores.some(({ restored }) => restored.length > 0) || status === 'partially-rolled-back')
    return [];
  return [...list(`Edits to ${fileCount}, not kept`, files, options), `See them: knack diff ${runId}`];
}

function restoreLines(
  restore: TreeRestore,
  { status, changes, error }: ProjectView,
  options: SummaryOptions,
): string[] {
  const added = new Set(changes.flatMap(({ kind, path }) => (kind === 'added' ? path : [])));
  const noted = (path: string) => (added.has(path) ? `${path} (new, so removed)` : path);
  const { restored, rescue, repositories, isExact } = restore;
  const git = repositories.map(({ folder, head, index, keptAs }) => {
    const what = [head && 'HEAD', index && 'the index'].filter(Boolean).join(' and ');
    const kept = keptAs ? ` The commit it was on is kept as ${keptAs}.` : '';
    return `Put back ${what}${folder ? ` of ${oneLine(folder)}` : ''}, which moved during the run.${kept}`;
  });
  if (status === 'succeeded' || restored.length === 0) return git;
  const files = count(restored.length, 'file');
  if (isExact && error && !options.full) return [`Took back its edits to ${files}.`, ...git];
  return [
    ...list(`Restored ${files}`, restored.map(noted), options),
    ...(rescue && !isExact
      ? [`What was there, with anything you typed in it meanwhile, is kept: knack apply ${rescue}`]
      : []),
    ...git,
  ];
}

function inAny({ restores }: ProjectView, key: 'stale' | 'vanished'): string[] {
  return [...new Set(restores.flatMap((restore) => restore[key]))];
}

function list(title: string, items: readonly string[], { full }: SummaryOptions): string[] {
  if (items.length === 0) return [];
  const shown =
    full || items.length <= MOST_FILES + 1
      ? items
      : abridge(items, MOST_FILES, 'more (knack show lists all)');
  return [`${title}:`, ...shown.map((item) => `  ${oneLine(item)}`)];
}
