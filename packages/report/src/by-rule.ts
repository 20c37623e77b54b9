// A large patch as a reviewer can read it: each rule with one example and a count, and then the edits that no rule explains.
import { basename } from 'node:path';
import { readIfThere } from '#disk';
import { RULE_RECORD, type RuleRecord } from '#repair';
import { count, oneLine } from '#terminal';
import type { RunView } from './view';

export interface ByRule {
  rules: RuleRecord['rules'];
  /** A unified diff. */
  rest: string;
}

export function splitByRule({ tasks }: RunView, diff: string): ByRule {
  const files = tasks.flatMap(({ artifacts }) => artifacts.filter((path) => basename(path) === RULE_RECORD));
  const records = files.flatMap(
    (file) => (JSON.parse(readIfThere(file) ?? 'null') as RuleRecord | null) ?? [],
  );
  const rules = new Map<string, ByRule['rules'][number]>();
  for (const rule of records.flatMap((record) => record.rules)) {
    const known = rules.get(rule.before + rule.after);
    rules.set(rule.before + rule.after, known ? { ...known, sites: known.sites + rule.sites } : rule);
  }

  const rest = diff.split(/^(?=diff --git )/m).map((file) => {
    const [heading = '', ...hunks] = file.split(/^(?=@@ )/m);
    const path = /^\+\+\+ b\/(.*)/m.exec(heading)?.[1] ?? '';
    const explained = new Set(
      records.flatMap(({ lines }) => (Object.hasOwn(lines, path) ? (lines[path] ?? []) : [])),
    );
    const unexplained = hunks.filter((hunk) =>
      hunk.match(/^[+-].*/gm)?.some((line) => !explained.has(line.slice(1).trim())),
    );
    return hunks.length > 0 && unexplained.length === 0 ? '' : heading + unexplained.join('');
  });
  return { rules: [...rules.values()].sort((left, right) => right.sites - left.sites), rest: rest.join('') };
}

export function renderByRule({ rules, rest }: ByRule): string {
  const signed = (sign: string, text: string) => text.replace(/^/gm, sign);
  const blocks = rules.map(({ before, after, error, sites, example }) =>
    [
      oneLine(`Rule for ${error}, at ${count(sites, 'site')}: ${before} ==> ${after}`),
      `as in ${oneLine(example.path)}:${example.line}`,
      signed('-', example.before),
      signed('+', example.after),
    ].join('\n'),
  );
  return [...blocks, rest ? `The edits that no rule explains:\n${rest}` : 'No other edit.\n'].join('\n\n');
}
