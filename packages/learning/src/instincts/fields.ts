// The front matter of an instinct. It is read line by line, since few such files are valid YAML.
import { tryParseJson } from '#disk';

const PLAIN = /^(?:[\w@][\w./@:+-]*(?<!:)|\[[^\n#]*\]|\{[^\n#]*\})$/;
/** A list or a map on the lines below its key. It is kept as it was written. */
const NESTED = /^(?:\n(?:[ \t]+\S|- )[^\n]*)+$/;

export const FIELD = /^([A-Za-z_][\w.-]*)[ \t]*:(.*)$/;

/** Each value, with the index of its line. */
export function readFields(given: readonly string[]): Map<string, { value: string; at: number }> {
  const indent = /^[ \t]*/.exec(given.find((line) => line.trim()) ?? '')?.[0] ?? '';
  const raw = new Map<string, { first: string; rest: string[]; at: number }>();
  let rest: string[] = [];
  for (const [at, whole] of given.entries()) {
    const line = whole.startsWith(indent) ? whole.slice(indent.length) : whole;
    const [, key, first = ''] = FIELD.exec(line) ?? [];
    if (key) raw.set(key, { first: first.trim(), rest: (rest = []), at });
    else if (line.trim() && !line.startsWith('#')) rest.push(line.trimEnd());
  }
  return new Map(
    [...raw].map(([key, one]) => [key, { value: valueOf(key, one.first, one.rest), at: one.at }]),
  );
}

export function renderField(key: string, value: string): string {
  if (NESTED.test(value) && !/^\s*---\s*$/m.test(value)) return `${key}:${value}`;
  return `${key}: ${key !== 'trigger' && PLAIN.test(value) ? value : JSON.stringify(value)}`;
}

function valueOf(key: string, first: string, rest: string[]): string {
  const below = rest.map((line) => line.trim());
  if (/^[>|][-+]?$/.test(first)) return below.join(first.startsWith('|') ? '\n' : ' ');
  if (!first && key !== 'trigger' && (below[0]?.startsWith('- ') || FIELD.test(below[0] ?? '')))
    return `\n${rest.join('\n')}`;
  const value = [first, ...below].join(' ').trim();
  const [, double, single] =
    /^("(?:\\.|[^"\\])*")\s*(?:#.*)?$|^'((?:''|[^'])*)'\s*(?:#.*)?$/.exec(value) ?? [];
  if (single !== undefined) return single.replaceAll("''", "'");
  if (double) return unescaped(double);
  // People put quotes around a text that has quotes in it. In a trigger, "#" is a word and not a comment.
  if (/^(["'“‘]).*["'”’]$/.test(value)) return value.slice(1, -1);
  const comment = key === 'trigger' ? -1 : value.search(/\s#/);
  return comment < 0 ? value : value.slice(0, comment).trimEnd();
}

function unescaped(quoted: string): string {
  return (tryParseJson(quoted) as string | undefined) ?? quoted.slice(1, -1);
}
