// A rule is an instinct's edit in general form: a pattern at the site of an error, and its rewrite. People read and edit it.
import type { Family, WantedImport } from '#syntax';

export interface Rewriting {
  before: string;
  after: string;
}

/** It is JSON. */
export interface Rule extends Rewriting {
  language: Family;
  code?: string;
  /** The first line of the error's message. `$1` is a name that the patterns use, and `$_` is anything. */
  message: string;
  /** The part of `before` at which the error points. Without it, that may be anywhere. */
  at?: string;
  /** By hole, the roles that it takes. */
  roles: Record<string, string[]>;
  /** What becomes of each item of the list `$$$L`, by the item's role, and what then stands between them. */
  each: (Rewriting & { role: string })[];
  join?: string;
  /** For a rule that wraps what it matches: whether that may be the `receiver` or `operand` of a larger expression. */
  inside?: string[];
  /** Made wherever else in the file they fit. */
  also: Rewriting[];
  /** A relative module starts at the top of the working tree. */
  imports: WantedImport[];
  /** Names whose imports go once nothing uses them. */
  unimports: string[];
  /** The function around the site becomes async. */
  makesAsync?: boolean;
  /** Code at which it has gone wrong. */
  not: string[];
  /** The bumps that it was learned in, each as "zod 3.25.0 to 4.1.0". */
  upgrades?: string[];
  /** How many sites it was learned from. A person's rule has none, and is trusted. */
  examples?: number;
}

/** One error, as a rule needs it. */
export interface Site {
  line?: number;
  column?: number;
  code?: string;
  message: string;
}

const ARROW = ' ==> ';
const IMPORT = /^(type )?(\S+)(?: as (\S+))? from (\S+)$/;

/** A failed assertion is reported where it stands, and that is not where the fault is. */
export function isRuleSite({ line, code = '', message }: Site): boolean {
  return (
    line !== undefined &&
    !/^(Assertion|ERR_ASSERTION|expect\(|expected .* to |assert\b)/.test(message) &&
    !/assertion(error)?$/i.test(code.replace(/.*[/-].*/, ''))
  );
}

export function blankRule(): Pick<Rule, 'roles' | 'each' | 'also' | 'imports' | 'unimports' | 'not'> {
  return { roles: {}, each: [], also: [], imports: [], unimports: [], not: [] };
}

/** Equal for rules that make the same edit at the same errors. */
export function identityOf({ language, code, message, before, after, at }: Rule): string {
  return JSON.stringify([
    language,
    code,
    message,
    before.replace(/\s+/g, ' '),
    after.replace(/\s+/g, ' '),
    at,
  ]);
}

export function renderRule(rule: Rule): string {
  const {
    language,
    code,
    message,
    before,
    after,
    at,
    roles,
    each,
    join,
    inside,
    also,
    imports,
    unimports,
    not,
  } = rule;
  const all = (key: string, values: string[]) => values.map((value) => [key, value] as const);
  const fields = [
    ...Object.entries({ language, code, message, before, after, at }),
    ...Object.entries(roles).map(([name, own]) => [`$${name}`, own.join(', ')] as const),
    ...each.map((one) => [`each ${one.role}`, one.before + ARROW + one.after] as const),
    ['join', join === undefined ? undefined : JSON.stringify(join)] as const,
    ['inside', inside && ['anything else', ...inside].join(', ')] as const,
    ...all(
      'also',
      also.map((one) => one.before + ARROW + one.after),
    ),
    ...all(
      'import',
      imports.map(
        ({ isType, imported, local, from }) =>
          `${isType ? 'type ' : ''}${imported}${local === imported ? '' : ` as ${local}`} from ${from}`,
      ),
    ),
    ...all('unimport', unimports),
    ['async', rule.makesAsync ? 'true' : undefined] as const,
    ...all('not', not),
    ...all('upgrade', rule.upgrades ?? []),
    ['examples', rule.examples?.toString()] as const,
  ];
  return fields
    .flatMap(([key, value]) =>
      value === undefined ? [] : `${key}: ${value.replaceAll('\n', '\n  ')}`.trimEnd(),
    )
    .join('\n');
}

/** Gives what is wrong, if it is no rule. */
export function parseRule(text: string): Rule | string {
  const rule: Partial<Rule> & ReturnType<typeof blankRule> = blankRule();
  for (const entry of text.split(/\n(?=\S)/).filter((one) => one.trim())) {
    const [, key = '', given = ''] = /^([$\w ]+):[ \t]*([^]*)$/.exec(entry) ?? [];
    const fault = readField(rule, key.trim(), given.replace(/\n {1,2}/g, '\n').trimEnd());
    if (fault) return `"${entry.split('\n')[0]}" ${fault}`;
  }
  const { language = 'javascript', message = '$_', before, after } = rule;
  if (!before || after === undefined) return 'it needs a "before" and an "after"';
  if (rule.code === undefined && message === '$_') return 'it needs the "code" or the "message" of its error';
  return { ...rule, language, message, before, after };
}

function readField(
  rule: Partial<Rule> & ReturnType<typeof blankRule>,
  key: string,
  value: string,
): string | undefined {
  const words = value.split(/\s*,\s*/);
  if (key === 'code' || key === 'message' || key === 'before' || key === 'after' || key === 'at')
    rule[key] = value;
  else if (key === 'language' && (value === 'javascript' || value === 'python')) rule.language = value;
  else if (key === 'language') return 'must be javascript, which covers TypeScript, or python';
  else if (/^\$[A-Z]$/.test(key)) rule.roles[key.slice(1)] = words;
  else if (key === 'join') rule.join = value.replace(/^"|"$/g, '');
  else if (key === 'inside') rule.inside = words.filter((word) => word !== 'anything else');
  else if (key === 'unimport') rule.unimports.push(value);
  else if (key === 'async') rule.makesAsync = value === 'true';
  else if (key === 'not') rule.not.push(value);
  else if (key === 'upgrade' && /^\S+ \S+ to \d\S*$/.test(value)) (rule.upgrades ??= []).push(value);
  else if (key === 'upgrade') return 'must read like: upgrade: zod 3.25.0 to 4.1.0';
  else if (key === 'examples') rule.examples = Number(value);
  else if (key === 'import') {
    const [, type, imported, local = imported, from] = IMPORT.exec(value) ?? [];
    if (!imported || !local || !from) return 'must read like: import: join from node:path';
    rule.imports.push({ from, imported, local, isType: type ? true : undefined });
  } else if (key === 'also' || key.startsWith('each ')) {
    const [before, after] = `${value} `.split(ARROW).map((side) => side.trim());
    if (!before || after === undefined) return `must have two patterns with${ARROW}between them`;
    if (key === 'also') rule.also.push({ before, after });
    else rule.each.push({ role: key.slice('each '.length), before, after });
  } else return 'is no line of a rule';
  return undefined;
}
