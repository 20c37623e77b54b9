// The drafts of a brief, by rule. Each starts a line with its place, as an error does.
import { groupBy } from '#disk';
import { count } from '#terminal';
import { locateAt, type Located } from '../drafts/draft';
import { describeRule } from '../rules/abstentions';
import type { Repair } from '../state/proposal';
import { type Draft, getLatest, listReadable } from '../state/state';
import { toWorkspacePath } from '../state/workspace';

const MOST_LINES = 12;
const LONGEST_LINE = 240;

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
        const entry = index === 0 ? `${heading}\n${quoteChange(place)}` : `${heading} (the same)`;
        used += entry.length + 1;
        if (used > room && listed.length > 0) continue;
        entries.push(entry);
        listed.push(place.draft);
      }
    if (entries.length > 0) paragraphs.push([describeHeading(ofRule[0].draft), ...entries].join('\n'));
  }
  const unlisted = unread.filter(({ status }) => status === 'unlisted').length;
  return { listed, text: listed.length > 0 ? [introduce(unlisted), ...paragraphs].join('\n\n') : undefined };
}

function introduce(unlisted: number): string {
  return [
    'Rules have made the edits below by analogy with earlier fixes. No check can tell whether they mean the right thing.',
    'Read each, and correct in its file any that is wrong. What you leave as it is, is kept.',
    ...(unlisted > 0
      ? [
          `They are a sample. If you correct none of a rule's, its share of ${count(unlisted, 'more edit')} is kept too.`,
        ]
      : []),
  ].join(' ');
}

function describeHeading({ rules: [rule], status }: Draft): string {
  const warning =
    status === 'suspect' ? ', which has been wrong elsewhere, so look at each of these with care' : '';
  return `By the rule \`${rule ? describeRule(rule) : ''}\`${warning}:`;
}

function quoteChange({ draft: { removed }, lines }: Located): string {
  // Of a long line, the part around the change.
  const [oldLine = '', newLine = ''] = [removed[0], lines[0]];
  const changedAt = [...newLine].findIndex((sign, index) => sign !== oldLine[index]);
  const start = newLine.length > LONGEST_LINE ? Math.max(0, changedAt - LONGEST_LINE / 2) : 0;
  const quote = (sign: string, side: string[]) => [
    ...side.slice(0, MOST_LINES).map((line, index) => {
      const from = index === 0 ? start : 0;
      return `    ${sign} ${line
        .slice(from, from + LONGEST_LINE)
        .trim()
        .replace(/(?!\t)\p{Cc}/gu, ' ')}`;
    }),
    ...(side.length > MOST_LINES ? ['    (and more)'] : []),
  ];
  return [...quote('-', removed), ...quote('+', lines)].join('\n');
}
