import type { Category } from '../diagnosis';
import { cueScanner } from '../output/cues';
import { Evidence } from '../output/evidence';
import { Reader, type Rule } from '../output/reader';
import { PARSERS } from '.';

type LineReader = (text: string, reader: Reader) => boolean;

let readLine: LineReader | undefined;

/** One pass over the lines. The first rule that accepts a line owns it. */
export function readOutput(
  lines: string[],
  category: Category | undefined,
  projectAt?: (index: number) => string | undefined,
  most?: number,
): Pick<Reader, 'evidence' | 'category'> & { unread: Uint8Array } {
  readLine ??= lineReader(PARSERS.flat());
  const reader = new Reader(lines, category, new Evidence(projectAt, most));
  const unread = new Uint8Array(lines.length);
  for (; reader.index < lines.length; reader.index++) {
    const text = lines[reader.index]?.trimStart();
    reader.start = reader.index;
    if (text && !readLine(text, reader)) unread[reader.start] = 1;
  }
  return { evidence: reader.evidence, category: reader.category, unread };
}

/** Most lines match no rule, and two tests find that out: one of all openings, then one of all cues. */
function lineReader(rules: Rule[]): LineReader {
  const opened = rules.filter(({ cues }) => !cues);
  const cued = rules.filter(({ cues }) => cues);
  const gate = anyOpening(opened);
  const groups = Array.from({ length: Math.ceil(opened.length / 9) }, (_, index) => {
    const members = opened.slice(index * 9, index * 9 + 9);
    return { gate: anyOpening(members), members };
  });
  const scan = cueScanner(cued.map(({ cues = [] }) => cues));

  return (text, reader) => {
    if (gate.test(text)) {
      for (const group of groups)
        if (group.gate.test(text) && group.members.some((rule) => accepts(rule, text, reader))) return true;
    }
    const found = scan(text);
    return found !== 0 && cued.some((rule, bit) => (found & (1 << bit)) !== 0 && accepts(rule, text, reader));
  };
}

function accepts(rule: Rule, text: string, reader: Reader): boolean {
  const match = rule.pattern.exec(text);
  return match !== null && rule.read(match, reader) !== false;
}

function anyOpening(rules: Rule[]): RegExp {
  const sources = rules.map(({ pattern }) => pattern.source.slice(1));
  // A gate needs no captures, and dozens of them make it slow.
  const source = sources
    .join('|')
    .replace(/\\.|\[(?:\\.|[^\]])*\]|\((?!\?)/g, (token) => (token === '(' ? '(?:' : token));
  return new RegExp(`^(?:${source})`);
}
