// What each rule has done, kept with the run, so that a reviewer can read a large patch by rule.
import { join } from 'node:path';
import { readIfThere, replaceFile } from '#disk';
import type { RepairStep } from '../state/step';
import { getScrubber } from '../state/workspace';
import type { Draft } from './draft';

export const RULE_RECORD = 'by-rule.json';

export interface RuleRecord {
  version: 1;
  rules: {
    before: string;
    after: string;
    error: string;
    sites: number;
    example: { path: string; line?: number; before: string; after: string };
  }[];
  /** By file, the lines that rules have removed or added, trimmed. */
  lines: Record<string, string[]>;
}

export function recordRules({ files }: Draft, step: RepairStep): void {
  const file = join(step.context.artifactsDir, RULE_RECORD);
  const record = JSON.parse(readIfThere(file) ?? '{"version":1,"rules":[],"lines":{}}') as RuleRecord;
  const linesAt = (text: string, { start, end }: { start: number; end: number }) =>
    text
      .slice(text.lastIndexOf('\n', start - 1) + 1, end + text.slice(end).search(/\r?\n|$/))
      .split('\n')
      .slice(0, 6)
      .join('\n');
  for (const { path, original, text, edits } of files.toSorted((left, right) =>
    left.path < right.path ? -1 : 1,
  )) {
    for (const { rule, site, from, to } of edits) {
      const known = record.rules.find(({ before, after }) => before === rule.before && after === rule.after);
      if (known) known.sites++;
      else {
        const example = { path, line: site.line, before: linesAt(original, from), after: linesAt(text, to) };
        record.rules.push({
          before: rule.before,
          after: rule.after,
          error: site.code ?? site.message,
          sites: 1,
          example,
        });
      }
    }
    const oldLines = listLines(original);
    const newLines = listLines(text);
    const changed = [...oldLines, ...newLines].filter((line) => oldLines.has(line) !== newLines.has(line));
    if (changed.length > 0) record.lines[path] = [...(record.lines[path] ?? []), ...changed];
  }
  replaceFile(file, JSON.stringify(getScrubber(step).value(record)), {
    durable: false,
  });
}

function listLines(text: string): Set<string> {
  return new Set(text.split('\n').map((line) => line.trim()));
}
