// The drafts of a brief, by rule. Each starts a line with its place, as an error does.
import { groupBy } from '#disk';
import { count } from '#terminal';
import { locateAt, type Located } from '../drafts/draft';
import { describeUnproved, listRefactoringTitles } from '../refactorings/words';
import { describeRule } from '../rules/abstentions';
import type { Repair } from '../state/proposal';
import { getLatest, listReadable } from '../state/queries';
import type { Draft, RepairState } from '../state/state';
import { toWorkspacePath } from '../state/workspace';
import { quoteDeclarations } from './changes';

const MOST_LINES = 12;
const LONGEST_CONTEXT = 120;
const LONGEST_LINE = 2000;

export interface DraftList {
  listed: Draft[];
  text?: string;
}

/** Those that do not fit wait for the next call. */
export function listDraftsToRead(room: number, { state, step }: Repair): DraftList {
  const { checked, unread } = getLatest(state);
  const located = locateAt(listReadable(state), checked.mark, step.tree);
  const listed: Draft[] = [];
  const paragraphs: string[] = [];
  let used = 0;
  for (const ofRule of groupBy(located, ({ draft }) => JSON.stringify(draft.rules[0])).values()) {
    const entries = [];
    for (const alike of groupBy(ofRule, quoteChange).values())
      for (const [index, place] of alike.entries()) {
        const heading = `${toWorkspacePath(place.draft.path, step) ?? place.draft.path}:${place.start + 1}`;
        const demand =
          place.draft.status === 'rejected' ? ' (your correction was not kept, and this cannot stay)' : '';
        const entry =
          index === 0 ? `${heading}${demand}\n${quoteChange(place)}` : `${heading} (the same)${demand}`;
        used += entry.length + 1;
        if (used > room && listed.length > 0) continue;
        entries.push(entry);
        listed.push(place.draft);
      }
    if (entries.length > 0) paragraphs.push([describeHeading(ofRule[0].draft, state), ...entries].join('\n'));
  }
  const unlisted = unread.filter(({ status }) => status === 'unlisted').length;
  return { listed, text: listed.length > 0 ? [introduce(unlisted), ...paragraphs].join('\n\n') : undefined };
}

function introduce(unlisted: number): string {
  return [
    'The edits below are drafts, made with no regard to what each place is for. No check can tell whether they mean the right thing.',
    'Read each, and correct in its file any that is wrong. What you leave as it is, is kept.',
    ...(unlisted > 0
      ? [
          `They are a sample. If you correct none of a rule's, its share of ${count(unlisted, 'more edit')} is kept too.`,
        ]
      : []),
  ].join(' ');
}

function describeHeading({ rules, status }: Draft, state: RepairState): string {
  const [rule] = rules;
  const [title] = listRefactoringTitles(rules);
  if (title !== undefined) {
    const care = status === 'due' ? '' : ' Some of these edits were wrong, so look at each with care.';
    return [describeUnproved(title, state) + care, ...quoteDeclarations(title, state)].join('\n');
  }
  const warning =
    status !== 'due' ? ', which has been wrong elsewhere, so look at each of these with care' : '';
  return `By the rule \`${rule ? describeRule(rule) : ''}\`${warning}:`;
}

function quoteChange({ draft: { removed }, lines }: Located): string {
  const quote = (sign: string, side: string[], counterpart: string[]) => [
    ...side.slice(0, MOST_LINES).map((line, index) => `    ${sign} ${shorten(line, counterpart[index])}`),
    ...(side.length > MOST_LINES ? ['    (and more: read it in the file)'] : []),
  ];
  return [...quote('-', removed, lines), ...quote('+', lines, removed)].join('\n');
}

/** Of a long line, all that differs from its counterpart, and a little around that. */
function shorten(line: string, counterpart = ''): string {
  let head = 0;
  let tail = 0;
  while (head < line.length && line[head] === counterpart[head]) head++;
  while (head + tail < line.length && line.at(-1 - tail) === counterpart.at(-1 - tail)) tail++;
  const start = head > LONGEST_CONTEXT ? head - LONGEST_CONTEXT : 0;
  const end = Math.min(line.length - tail + LONGEST_CONTEXT, start + LONGEST_LINE);
  const shown = line
    .slice(start, end)
    .trim()
    .replace(/(?!\t)\p{Cc}/gu, ' ');
  return `${start > 0 ? '... ' : ''}${shown}${end < line.length ? ' ... (read the rest in the file)' : ''}`;
}
