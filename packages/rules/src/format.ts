// A rule as people read and edit it: one `key: value` line for each of its parts.
import type { WantedImport } from '#syntax';
import { blankRule, type Rewriting, type Rule } from './rule';

const ARROW = ' ==> ';
const IMPORT = /^(type )?(\S+)(?: as (\S+))? from (\S+)$/;
const FLAGS = { async: 'makesAsync', tested: 'isTested', withdrawn: 'isWithdrawn' } as const;

type PartialRule = Partial<Rule> & ReturnType<typeof blankRule>;
type Line = [key: string, value: string | undefined];

export function renderRule(rule: Rule): string {
  const { language, code, message, before, after, at, renames, join, inside } = rule;
  const repeat = (key: string, values: string[] = []) => values.map((value): Line => [key, value]);
  const byHole = (prefix: string, values: Record<string, string[]> = {}) =>
    Object.entries(values).map(([name, taken]): Line => [`${prefix}$${name}`, taken.join(', ')]);
  const lines: Line[] = [
    ...Object.entries({ language, code, message, before, after, at, renames }),
    ...byHole('', rule.roles),
    ...byHole('type ', rule.types),
    ...rule.each.map((item): Line => [`each ${item.role}`, renderRewriting(item)]),
    ['join', join === undefined ? undefined : JSON.stringify(join)],
    ['inside', inside && ['anything else', ...inside].join(', ')],
    ...repeat('also', rule.also.map(renderRewriting)),
    ...repeat('import', rule.imports.map(renderImport)),
    ...repeat('unimport', rule.unimports),
    ...repeat('not', rule.not),
    ...repeat('upgrade', rule.upgrades),
    ['examples', rule.examples?.toString()],
    ...Object.entries(FLAGS).map(([key, flag]): Line => [key, rule[flag] ? 'true' : undefined]),
  ];
  return lines
    .flatMap(([key, value]) =>
      value === undefined ? [] : `${key}: ${value.replaceAll('\n', '\n  ')}`.trimEnd(),
    )
    .join('\n');
}

/** Gives what is wrong, if it is no rule. */
export function parseRule(text: string): Rule | string {
  const rule: PartialRule = blankRule();
  for (const entry of text.split(/\n(?=\S)/).filter((lines) => lines.trim())) {
    const [, key = '', given = ''] = /^([$\w ]+):[ \t]*([^]*)$/.exec(entry) ?? [];
    const fault = readLine(rule, key.trim(), given.replace(/\n {1,2}/g, '\n').trimEnd());
    if (fault) return `"${entry.split('\n')[0]}" ${fault}`;
  }
  const { language = 'javascript', message = '$_', before, after } = rule;
  if (!before || after === undefined) return 'it needs a "before" and an "after"';
  if (rule.code === undefined && message === '$_') return 'it needs the "code" or the "message" of its error';
  return { ...rule, language, message, before, after };
}

function renderRewriting({ before, after }: Rewriting): string {
  return before + ARROW + after;
}

function renderImport({ isType, imported, local, from }: WantedImport): string {
  const alias = local === imported ? '' : ` as ${local}`;
  return `${isType ? 'type ' : ''}${imported}${alias} from ${from}`;
}

function readLine(rule: PartialRule, key: string, value: string): string | undefined {
  const words = value.split(/\s*,\s*/);
  if (key === 'code' || key === 'message' || key === 'before' || key === 'after' || key === 'at')
    rule[key] = value;
  else if (key === 'language' && (value === 'javascript' || value === 'python')) rule.language = value;
  else if (key === 'language') return 'must be javascript, which covers TypeScript, or python';
  else if (key === 'renames' && (value === 'key' || value === 'variable')) rule.renames = value;
  else if (key === 'renames') return 'must be key or variable';
  else if (/^\$[A-Z]$/.test(key)) rule.roles[key.slice(1)] = words;
  else if (/^type \$[A-Z]$/.test(key)) rule.types = { ...rule.types, [key.slice(-1)]: words.map(sortUnion) };
  else if (key === 'join') rule.join = value.replace(/^"|"$/g, '');
  else if (key === 'inside') rule.inside = words.filter((word) => word !== 'anything else');
  else if (key === 'unimport') rule.unimports.push(value);
  else if (key === 'async' || key === 'tested' || key === 'withdrawn') rule[FLAGS[key]] = value === 'true';
  else if (key === 'not') rule.not.push(value);
  else if (key === 'upgrade' && /^\S+ \S+ to \d\S*$/.test(value)) (rule.upgrades ??= []).push(value);
  else if (key === 'upgrade') return 'must read like: upgrade: zod 3.25.0 to 4.1.0';
  else if (key === 'examples') rule.examples = Number(value);
  else if (key === 'import') return readImport(rule, value);
  else if (key === 'also' || key.startsWith('each ')) return readRewriting(rule, key, value);
  else return 'is no line of a rule';
  return undefined;
}

function readImport(rule: PartialRule, value: string): string | undefined {
  const [, type, imported, local = imported, from] = IMPORT.exec(value) ?? [];
  if (!imported || !local || !from) return 'must read like: import: join from node:path';
  return void rule.imports.push({ from, imported, local, isType: type ? true : undefined });
}

function readRewriting(rule: PartialRule, key: string, value: string): string | undefined {
  const [before, after] = `${value} `.split(ARROW).map((side) => side.trim());
  if (!before || after === undefined) return `must have two patterns with${ARROW}between them`;
  if (key === 'also') return void rule.also.push({ before, after });
  return void rule.each.push({ role: key.slice('each '.length), before, after });
}

function sortUnion(type: string): string {
  return type
    .split(/\s*\|\s*/)
    .sort()
    .join(' | ');
}
