import type { Category } from '../diagnosis';
import { PARSERS } from '../parsers';
import { Reader, type Rule } from './reader';

interface Group {
  /** Matches when any of the rules does. Most lines match none, and one test is cheaper than many. */
  gate: RegExp;
  rules: Rule[];
}

let groups: Group[] | undefined;

/** One pass over the lines. The first rule that accepts a line owns it. */
export function readOutput(
  lines: string[],
  category: Category | undefined,
): Pick<Reader, 'evidence' | 'category'> {
  groups ??= groupRules(PARSERS.flat());
  const reader = new Reader(lines, category);
  for (; reader.index < lines.length; reader.index++) {
    const text = lines[reader.index]?.trimStart();
    reader.start = reader.index;
    if (text) readLine(text, reader, groups);
  }
  return reader;
}

function readLine(text: string, reader: Reader, groups: Group[]): void {
  for (const { gate, rules } of groups) {
    if (!gate.test(text)) continue;
    for (const rule of rules) {
      const match = rule.pattern.exec(text);
      if (match && rule.read(match, reader) !== false) return;
    }
  }
}

function groupRules(rules: Rule[]): Group[] {
  const runs: Rule[][] = [];
  for (const rule of rules) {
    const run = runs.at(-1);
    if (run && run.length < 16 && run[0]?.pattern.flags === rule.pattern.flags) run.push(rule);
    else runs.push([rule]);
  }
  return runs.map((run) => ({
    gate: new RegExp(`^(?:${run.map(({ pattern }) => pattern.source).join('|')})`, run[0]?.pattern.flags),
    rules: run,
  }));
}
