// A large patch as a reviewer can read it: every changed line under whoever made it, the agents' first.
import { join } from 'node:path';
import type { StoredRun } from '#core';
import { groupBy, readIfThere, runFolder, taskArtifactFolder } from '#disk';
import { type Maker, MAKER_RECORD, type MakerRecord } from '#repair';
import { count, oneLine } from '#terminal';
import { viewOf } from './view';

const OLD_RECORD = 'by-rule.json';
const OLD_RULES = 'rules';
const UNKNOWN = 'another task or edit';

type RuleUse = NonNullable<Maker['rule']>;

/** Version 0.2.0 recorded only rules, with all their lines together. */
interface OldRecord {
  rules: RuleUse[];
  lines: Record<string, string[]>;
}

interface Share {
  by: string;
  rule?: RuleUse;
  /** Runs of changed lines, each under its place. */
  diff: string;
}

export interface ByRule {
  makers: Share[];
  rules: RuleUse[];
  /** The hunks that have a line which no rule made, as a unified diff. */
  rest: string;
}

export function splitByRule(run: StoredRun, diff: string): ByRule {
  const folders = viewOf(run).parts.flatMap(({ runIds, steps }) =>
    runIds.flatMap((runId) => steps.map(({ id }) => taskArtifactFolder(runFolder(run.stateDir, runId), id))),
  );
  const makers = [...new Set(folders)].flatMap(readMakers);
  const shares = new Map<string, Share>();
  const findShare = ({ by, rule }: Pick<Maker, 'by' | 'rule'>) => {
    const key = rule ? JSON.stringify([rule.before, rule.after]) : by;
    const share = shares.get(key) ?? { by, rule: rule && { ...rule, sites: 0 }, diff: '' };
    shares.set(key, share);
    return share;
  };
  const claims = makers.flatMap((maker) => {
    const share = findShare(maker);
    if (share.rule && maker.rule) share.rule.sites += maker.rule.sites;
    return maker.lines.flatMap(({ path, signed }) =>
      signed.map((line) => ({ key: `${path}\n${line}`, share })),
    );
  });
  const claimants = groupBy(claims, ({ key }) => key);
  // Of two that wrote the same line in one file, each gets one.
  const claimLine = (path: string, line: string) => {
    const rivals = claimants.get(`${path}\n${line.charAt(0)}${line.slice(1).trim()}`);
    const claim = rivals && (rivals.length > 1 ? rivals.shift() : rivals[0]);
    return claim?.share ?? findShare({ by: UNKNOWN });
  };

  const rest = diff.split(/^(?=diff --git )/m).map((file) => {
    const [heading = '', ...hunks] = file.split(/^(?=@@ )/m);
    if (hunks.length === 0 && heading) findShare({ by: UNKNOWN }).diff += heading;
    const path =
      /^\+\+\+ b\/(.*)/m.exec(heading)?.[1] ??
      /^--- a\/(.*)/m.exec(heading)?.[1] ??
      heading.split('\n')[0] ??
      '';
    const unexplained = hunks.filter((hunk) =>
      shareOut(hunk, { path, heading }, claimLine).some((share) => !isOfRules(share)),
    );
    return hunks.length > 0 && unexplained.length === 0 ? '' : heading + unexplained.join('');
  });
  const sorted = [...shares.values()]
    .filter((share) => share.diff || share.rule)
    .sort(
      (left, right) =>
        Number(!!left.rule) - Number(!!right.rule) || (right.rule?.sites ?? 0) - (left.rule?.sites ?? 0),
    );
  return { makers: sorted, rules: sorted.flatMap(({ rule }) => rule ?? []), rest: rest.join('') };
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

/** Adds each changed line of a hunk to its maker's share, and gives those makers. */
function shareOut(
  hunk: string,
  { path, heading }: { path: string; heading: string },
  claimLine: (path: string, line: string) => Share,
): Share[] {
  const [header = '', ...lines] = hunk.split('\n');
  const makers = lines.map((line) => (/^[+-]/.test(line) ? claimLine(path, line) : undefined));
  const shares = [...new Set(makers)].filter((share) => share !== undefined);
  const [only, second] = shares;
  // What was written by hand is read with the lines around it.
  if (only && !second && !isOfRules(only)) {
    only.diff += (only.diff.includes(heading, only.diff.lastIndexOf('diff --git ')) ? '' : heading) + hunk;
    return shares;
  }

  let lineNumber = Number(/\+(\d+)/.exec(header)?.[1]);
  const inRun = new Set<Share>();
  for (const [index, line] of lines.entries()) {
    const share = makers[index];
    if (share) share.diff += `${inRun.has(share) ? '' : `@@ ${oneLine(path)}:${lineNumber}\n`}${line}\n`;
    if (share) inRun.add(share);
    else inRun.clear();
    if (/^[+ ]/.test(line)) lineNumber++;
  }
  return shares;
}

function isOfRules({ by, rule }: Share): boolean {
  return rule !== undefined || by === OLD_RULES;
}

function readMakers(folder: string): Maker[] {
  const record = readIfThere(join(folder, MAKER_RECORD));
  if (record !== undefined) return (JSON.parse(record) as MakerRecord).makers;
  const text = readIfThere(join(folder, OLD_RECORD));
  if (text === undefined) return [];
  const { rules, lines } = JSON.parse(text) as OldRecord;
  const signed = Object.entries(lines).map(([path, changed]) => ({
    path,
    signed: changed.flatMap((line) => [`-${line}`, `+${line}`]),
  }));
  const [only, second] = rules;
  if (!second) return [{ by: OLD_RULES, rule: only, lines: signed }];
  return [...rules.map((rule) => ({ by: OLD_RULES, rule, lines: [] })), { by: OLD_RULES, lines: signed }];
}
