// An account, as a terminal shows it.
import { relative } from 'node:path';
import { oneLine, type Style } from '#terminal';
import type { Account, Need } from './review/account';
import type { ProjectView } from './view/view';

const MOST_ITEMS = 30;
const OUR_FRAME =
  /node_modules|node:|\/packages\/(core|checks|repair|upgrade|workflow|work|report|batch)\/src\/|<anonymous>\)$/;

export interface SummaryOptions {
  style: Style;
  /** Paths of logs are shown from here. */
  cwd: string;
  /** List every file, and each task's CPU time and memory. */
  full?: boolean;
}

export function renderAccount(
  { needs, heading, causes, facts }: Account,
  part: ProjectView,
  options: SummaryOptions,
): string[] {
  const ofCauses = causes.map(({ title, where, isCarried, since, result, edits }, index) => {
    const isNewCommit = since !== '' && since !== causes[index - 1]?.since;
    const details = [edits, isNewCommit && `likely since "${since}"`].filter(Boolean).join('; ');
    return [
      `${result}: ${title}${isCarried ? `: ${where}` : ` (${where})`}`,
      ...(details ? [`  ${details}`] : []),
    ];
  });
  const told = [
    ...(causes.length > 0 ? [options.style.paint('bold', heading)] : []),
    ...shorten(ofCauses, options)
      .flat()
      .map((line) => `  ${line}`),
    ...facts,
  ];
  const paragraphs = [...needs.map((need) => renderNeed(need, part, options)), told];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines) => [...lines, '']);
}

export function renderNeed(need: Need, part: ProjectView, options: SummaryOptions): string[] {
  const { style } = options;
  switch (need.type) {
    case 'remark':
    case 'question':
      return [style.paint('yellow', need.title), ...need.text.split('\n').map((line) => `> ${line}`)];
    case 'note':
      return [
        style.paint('yellow', `Note: ${need.title}`),
        ...shorten(
          need.items.map((item) => [item]),
          options,
        ).map(([item]) => `  ${item}`),
      ];
    case 'failure':
      return [
        style.paint('red', need.title),
        ...listDetails(need.text, part, options).map((line) => `  ${line}`),
        ...need.advice.map((line) => style.paint('red', line)),
      ];
  }
}

/** A tool's output with its log, or else the frames of a stack that are in the user's own code. */
function listDetails(output: string, { error, steps }: ProjectView, { cwd }: SummaryOptions): string[] {
  if (!output) {
    const frames = (error?.stack ?? '')
      .split('\n')
      .filter((line) => /^\s+at /.test(line) && !OUR_FRAME.test(line));
    return frames.slice(0, 3).map((line) => oneLine(line.trim()));
  }
  const log = steps.findLast(({ status }) => status === 'failed')?.logFile;
  const near = log && relative(cwd, log);
  return [...output.split('\n'), ...(near ? [`Full output: ${near.startsWith('..') ? log : near}`] : [])];
}

function shorten(entries: string[][], { full }: SummaryOptions): string[][] {
  if (full || entries.length <= MOST_ITEMS + 1) return entries;
  return [
    ...entries.slice(0, MOST_ITEMS),
    [`and ${entries.length - MOST_ITEMS} more (knack show lists all)`],
  ];
}
