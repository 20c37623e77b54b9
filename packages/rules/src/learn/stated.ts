// What an agent's answer says about rules. Models decorate their lines in many ways, so this reads leniently.
import { tokensOf } from '#syntax';
import { firstLineOf, toTemplate } from '../message';
import type { Rewriting, Rule } from '../rule';
import { fixedWordsOf, listNames } from '../words';
import type { Taught } from './examples';
import { mergeEqual } from './generalise';
import { reproducesExample } from './reproduce';

const MOST_STATED = 20;
const LONGEST_LINE = 1000;
const RULE_LINE = /^[\s>*_`#\d.)-]*(?:the |general |mechanical )*rule\b[^:`\n]{0,60}[*_`]*:[*_]*\s*(.+)/gim;
const RULE_BLOCK =
  /^[ \t]*(?:```rule|rule:)\s*(?:(?:code|message):.*\s*)*before:[ \t]*(.+)\r?\n[ \t]*after:[ \t]*(.+)/gim;
const RESERVATION = /\b(except|exceptions?|unless|but not|apart from|other than|only where|only if)\b/i;
const QUOTED_SIDES =
  /^(?:(?:replace|rename|change)\s+)?`([^`]+)`\s*(?:[=-]+>|[→⇒⟶]|becomes|with|to|by|into)\s*`([^`]+)`\.?$/i;
const ARROWS = [/\s*(?:==+>|→|⇒|⟶|--?>)\s*/, /\s+(?:becomes|with|to|by|into)\s+/, /\s+=>\s+/];
const DIFFERS =
  /\beach(?: one| site| place| case| error| fix| of (?:them|these))? (?:differs|is different)\b|\bthey all differ\b/i;

interface Statements {
  rules: Rewriting[];
  /** The lines that say "each differs". */
  differing: string[];
}

export function readStatements(answer: string): Statements {
  const lines = answer.split('\n').filter((line) => line.length <= LONGEST_LINE);
  const text = lines.join('\n');
  const sides = [
    ...Array.from(text.matchAll(RULE_LINE), ([, statement = '']) => splitSides(statement.trim())),
    ...Array.from(text.matchAll(RULE_BLOCK), ([, before = '', after = '']) => [before, after]),
  ];
  const rules = sides.flatMap(([before, after]) =>
    before && after ? nameHoles(unquote(before), unquote(after)) : [],
  );
  return {
    // A rule with an exception needs a reader.
    rules: RESERVATION.test(text) ? [] : rules.slice(0, MOST_STATED),
    differing: lines.filter((line) =>
      DIFFERS.test(line.replace(/[*_`]/g, '').replace(/(?<=each)(?=differs)/i, ' ')),
    ),
  };
}

/** A statement is a rule where it gives what its author wrote. It gets that example's error and imports. */
export function listStatedRules(stated: readonly Rewriting[], examples: readonly Taught[]): Rule[] {
  return stated.flatMap((statement) => {
    const readings = [statement, openNames(statement)].map((rewriting) =>
      examples.flatMap((example) => {
        const rule = adopt(rewriting, example);
        return rule && reproducesExample(rule, example) ? rule : [];
      }),
    );
    return mergeEqual(readings.reduce((best, reading) => (reading.length > best.length ? reading : best)));
  });
}

function adopt({ before, after }: Rewriting, { rules: [learned], site }: Taught): Rule | undefined {
  if (!learned) return undefined;
  const fixedWords = new Set([before, after].flatMap(fixedWordsOf));
  const message = toTemplate(firstLineOf(site.message), {
    bound: new Map(),
    fixedWords,
    isPinned: false,
    keepsOwner: true,
  });
  const isSameForm = learned.before === before;
  const form = {
    at: undefined,
    roles: {},
    types: undefined,
    each: [],
    renames: isSameForm ? learned.renames : undefined,
  };
  return { ...learned, ...form, message, before, after, isStated: true };
}

/** A line that says more than the two sides is no statement. */
function splitSides(statement: string): string[] {
  const quoted = QUOTED_SIDES.exec(statement);
  if (quoted) return quoted.slice(1);
  const bare = unquote(statement.replace(/(?<=\S)\.$/, '')).replace(/^(?:replace|rename|change)\s+/i, '');
  return ARROWS.map((arrow) => bare.split(arrow)).find((sides) => sides.length === 2) ?? [];
}

function unquote(side: string): string {
  return side
    .trim()
    .replace(/^`(.*)`$/, '$1')
    .replace(/;$/, '');
}

/** `$x`, `$NAME`, `$1` and `<name>` become the holes of a pattern. */
function nameHoles(before: string, after: string): Rewriting {
  const hole = /(\$\$\$|\$|(?<![\w>])<(?=[a-z]\w*>))(\w+)(?:(?<=<\w+)>)?/g;
  const names = [...new Set(Array.from(before.matchAll(hole), ([, , name]) => name))];
  const rename = (side: string) =>
    side.replace(hole, (whole, sign: string, name: string) =>
      names.includes(name)
        ? `${sign === '<' ? '$' : sign}${'ABCDFGHIJK'.charAt(names.indexOf(name))}`
        : whole,
    );
  return { before: rename(before), after: rename(after) };
}

/** In `load(path) ==> load({ path: path })`, a plain name that stays and is not called stands for any code. */
function openNames({ before, after }: Rewriting): Rewriting {
  const isValue = (pattern: string, start: number, end: number) =>
    !/(?<!\.)\.\s*$/.test(pattern.slice(0, start)) && !/^\s*[(:]/.test(pattern.slice(end));
  const names = tokensOf(before)
    .filter(({ text, start, end }) => listNames(after).includes(text) && isValue(before, start, end))
    .map(({ text }) => text);
  const open = (pattern: string) =>
    tokensOf(pattern).reduceRight((result, { text, start, end }) => {
      const letter = 'ZYXWVUTSRQ'.charAt(names.indexOf(text));
      return letter && isValue(pattern, start, end)
        ? `${result.slice(0, start)}$${letter}${result.slice(end)}`
        : result;
    }, pattern);
  return { before: open(before), after: open(after) };
}
