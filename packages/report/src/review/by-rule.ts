// A large patch as a reviewer can read it in a terminal: every changed line under whoever made it, the agents' first.
import type { StoredRun } from '#core';
import type { Maker } from '#repair';
import { count, oneLine } from '#terminal';
import { viewOf } from '../view/view';
import { attributeDiff, type DiffFile, type DiffHunk } from './attribute';
import { OLD_RULES, readRecords } from './repairs';

const UNKNOWN_MAKER = 'another task or edit';

type RuleUse = NonNullable<Maker['rule']>;

interface Share extends Pick<Maker, 'by' | 'rule' | 'grade'> {
  /** Runs of changed lines, each under its place. */
  diff: string;
}

interface ByRule {
  makers: Share[];
  rules: RuleUse[];
  /** The hunks that have a line which no rule made, as a unified diff. */
  rest: string;
}

export function splitByRule(run: StoredRun, diff: string): ByRule {
  const makers = viewOf(run)
    .parts.flatMap((part) => readRecords(part, run.stateDir))
    .flatMap((record) => record.makers);
  const shares = new Map<string, Share>();
  const findShare = ({ by, rule, grade }: Pick<Maker, 'by' | 'rule' | 'grade'> = { by: UNKNOWN_MAKER }) => {
    const key = rule ? JSON.stringify([rule.before, rule.after]) : by;
    const share = shares.get(key) ?? { by, grade, rule: rule && { ...rule, sites: 0 }, diff: '' };
    shares.set(key, share);
    return share;
  };
  for (const maker of makers) {
    const { rule } = findShare(maker);
    if (rule && maker.rule) rule.sites += maker.rule.sites;
  }

  const rest = attributeDiff(diff, makers).map((file) => {
    const { heading, hunks } = file;
    if (hunks.length === 0)
      findShare(makers.find(({ lines }) => lines.some(({ path }) => path === file.path))).diff +=
        joinLines(heading);
    const unexplained = hunks.filter((hunk) => {
      const ofLines = hunk.makers.map((maker) => (maker === null ? undefined : findShare(makers[maker])));
      return shareOut(hunk, file, ofLines).some((share) => !isOfRules(share));
    });
    return hunks.length > 0 && unexplained.length === 0
      ? ''
      : joinLines(heading) + unexplained.map(renderHunk).join('');
  });
  const sorted = [...shares.values()]
    .filter((share) => share.diff || share.rule)
    .sort(
      (left, right) =>
        rankMaker(left) - rankMaker(right) || (right.rule?.sites ?? 0) - (left.rule?.sites ?? 0),
    );
  return { makers: sorted, rules: sorted.flatMap(({ rule }) => rule ?? []), rest: rest.join('') };
}

/** What an agent wrote itself needs the closest reading, and what a rule repeats the least. */
export function rankMaker({ grade = 'written', rule }: Pick<Maker, 'grade' | 'rule'>): number {
  if (rule) return 3;
  return Number(grade !== 'written') + Number(grade === 'proved');
}

export function renderByRule({ makers }: ByRule): string {
  const blocks = makers.map(({ by, rule, diff }) => {
    const heading = rule
      ? `Rule for ${rule.error}, at ${count(rule.sites, 'site')}: ${rule.before} ==> ${rule.after}`
      : `By ${by}:`;
    return `${oneLine(heading)}\n${diff}`;
  });
  return blocks.join('\n');
}

/** Adds each changed line of a hunk to its maker's share, and gives those shares. */
function shareOut(hunk: DiffHunk, file: DiffFile, ofLines: (Share | undefined)[]): Share[] {
  const shares = [...new Set(ofLines)].filter((share) => share !== undefined);
  const [only, second] = shares;
  // What was written by hand is read with the lines around it.
  if (only && !second && !isOfRules(only)) {
    const heading = joinLines(file.heading);
    only.diff +=
      (only.diff.includes(heading, only.diff.lastIndexOf('diff --git ')) ? '' : heading) + renderHunk(hunk);
    return shares;
  }

  let lineNumber = Number(/\+(\d+)/.exec(hunk.header)?.[1]);
  const inRun = new Set<Share>();
  for (const [index, line] of hunk.lines.entries()) {
    const share = ofLines[index];
    if (share) share.diff += `${inRun.has(share) ? '' : `@@ ${oneLine(file.path)}:${lineNumber}\n`}${line}\n`;
    if (share) inRun.add(share);
    else inRun.clear();
    if (/^[+ ]/.test(line)) lineNumber++;
  }
  return shares;
}

function renderHunk({ header, lines }: DiffHunk): string {
  return joinLines([header, ...lines]);
}

function joinLines(lines: readonly string[]): string {
  return `${lines.join('\n')}\n`;
}

function isOfRules({ by, rule }: Share): boolean {
  return rule !== undefined || by === OLD_RULES;
}
