// The rules that each example of one file gives by itself.
import {
  codeFamilyOf,
  escapePattern,
  type Family,
  type NodeChange,
  parseCode,
  type Source,
  type SyntaxNode,
} from '#syntax';
import { findComment, readDirective } from '../apply/comments';
import { firstLineOf, toTemplate } from '../message';
import { blankRule, type Rule } from '../rule';
import type { Site, TypeAt } from '../site';
import { wordsIn } from '../words';
import { learnListRule } from './each';
import { type Anchored, type Example, splitIntoExamples, type Taught } from './examples';
import { abstractExample } from './holes';
import { reproducesExample } from './reproduce';
import { addSteps, compareImports, type ImportChanges } from './steps';
import { writeRule } from './write';

export interface MendedFile {
  /** From the top of the working tree. */
  path: string;
  before: string;
  after: string;
  /** The errors that the edit has mended there. */
  sites: readonly Site[];
  /** The edit has also mended errors whose fix may be anywhere, such as a failing test's. */
  hasOtherFixes?: boolean;
}

export interface TaughtFile {
  old: Source;
  edited: Source;
  examples: Taught[];
  /** Each of its errors has a rule, so a change that those do not explain is part of their fix. */
  isAllTaught: boolean;
}

interface Setting {
  language: Family;
  imports: ImportChanges;
  typeAt?: TypeAt;
}

export function teachFromFile(file: MendedFile, typeAt: TypeAt | undefined): TaughtFile | undefined {
  const { path, before, after, hasOtherFixes } = file;
  const language = codeFamilyOf(path);
  const [old, edited] = [parseCode(path, before), parseCode(path, after)];
  if (!language || !old || !edited) return undefined;
  const setting = { language, imports: compareImports(old, edited), typeAt };

  const direct: Taught[] = [];
  const inCode: Anchored[] = [];
  for (const site of file.sites) {
    const offset = site.line === undefined ? undefined : old.offsetAt(site.line, site.column);
    if (offset === undefined) continue;
    // With no column, an error is at the first token of its line.
    const anchored = { ...site, offset: old.leafAt(offset).start };
    const taught =
      teachComment({ ...site, offset }, old, edited, language) ?? teachImport(anchored, old, setting);
    if (taught) direct.push(taught);
    else inCode.push(anchored);
  }
  const examples = [...direct, ...teachFromNodes(old.root, edited.root, inCode, setting)];
  const isTaught = ({ offset }: Anchored) =>
    examples.some(
      ({ old: node, rules }) => rules.length > 0 && node.contains({ start: offset, end: offset }),
    );
  return { old, edited, examples, isAllTaught: !hasOtherFixes && inCode.every(isTaught) };
}

function teachFromNodes(old: SyntaxNode, edited: SyntaxNode, sites: Anchored[], setting: Setting): Taught[] {
  const { examples, loose } = splitIntoExamples(old, edited, sites);
  return examples.flatMap((example) => {
    const taught = teachExample(example, sites, loose, setting);
    const inner = [...taught.nested].flatMap(([node, partner]) => {
      const within = sites.filter(
        (site) => site !== example.site && node.start <= site.offset && site.offset < node.end,
      );
      const isTaught = examples.some(({ site }) => within.includes(site));
      return isTaught ? [] : teachFromNodes(node, partner, within, setting);
    });
    return [taught, ...inner];
  });
}

function teachExample(given: Example, sites: Anchored[], loose: NodeChange[], setting: Setting): Taught {
  const { language, imports, typeAt } = setting;
  const example = narrowToName(given);
  const abstraction = abstractExample(example, sites);
  const specific = abstraction && writeRule(example, abstraction, language, typeAt);
  const taught: Taught = { ...given, nested: abstraction?.nested ?? new Map(), rules: [] };
  if (!abstraction || !specific) return taught;
  const rules = [specific, learnListRule(example, abstraction, language)].flatMap((rule) => {
    const whole = rule && addSteps(rule, { example, abstraction, loose, imports });
    return whole ? { ...whole, at: example.site.column === undefined ? undefined : whole.at } : [];
  });
  return { ...taught, rules: rules.filter((rule) => reproducesExample(rule, taught)) };
}

/** `{ key }` to `{ fresh: key }`, and `export { name }` to `export { fresh as name }`, are plain renames. */
function narrowToName(example: Example): Example {
  const [only, more] = example.edited;
  const [first, second] =
    only && !more && /^(pair|pair_pattern|export_specifier)$/.test(only.kind) ? only.named : [];
  const name = example.old.named[0] ?? example.old;
  if (!first || !second || name.text !== example.old.text || name.children.length > 0) return example;
  const fresh = second.text === name.text ? first : second;
  const isRename = fresh.children.length === 0 && (fresh === first || first.text === name.text);
  return isRename ? { ...example, old: name, edited: [fresh] } : example;
}

/** The error named something that only needed its import, or whose import now comes from another module. */
function teachImport(site: Anchored, source: Source, { imports, language }: Setting): Taught | undefined {
  const name = source.leafAt(site.offset);
  const isImported = name.parent?.kind.endsWith('port_specifier');
  const wanted = isImported
    ? imports.moved
        .filter(({ imported }) => imported === name.text)
        .map((moved) => ({ ...moved, local: name.text }))
    : imports.gained.filter(({ local }) => local === name.text);
  const isNamed = wordsIn(site.message).includes(name.text);
  if (wanted.length === 0 || !isNamed || (!isImported && !/find|defined/i.test(site.message)))
    return undefined;
  const pattern = escapePattern(name.text);
  const statement = firstLineOf(site.message).replace(/\.? Did you mean.*|\.$/, '');
  const use = {
    bound: new Map(),
    fixedWords: new Set([name.text]),
    isPinned: !isImported,
    keepsOwner: false,
  };
  const message = `${toTemplate(statement, use)}$_`;
  const rule = { ...startRule(site, language), message, before: pattern, after: pattern, imports: wanted };
  return { old: name, edited: [name], site, changes: [], nested: new Map(), rules: [rule] };
}

function teachComment(site: Anchored, old: Source, edited: Source, language: Family): Taught | undefined {
  const comment = findComment(old, site.offset);
  const directive = comment && readDirective(comment.text);
  if (!comment || !directive) return undefined;
  const isGone = edited.text.split(directive).length < old.text.split(directive).length;
  const use = {
    bound: new Map(),
    fixedWords: new Set(wordsIn(directive)),
    isPinned: true,
    keepsOwner: false,
  };
  const before = `${language === 'python' ? '#' : '//'} ${directive}`;
  const rule = {
    ...startRule(site, language),
    message: toTemplate(firstLineOf(site.message), use),
    before,
    after: '',
  };
  return isGone
    ? { old: comment, edited: [], site, changes: [], nested: new Map(), rules: [rule] }
    : undefined;
}

function startRule({ code }: Site, language: Family): Omit<Rule, 'message' | 'before' | 'after'> {
  return { ...blankRule(), language, code, examples: 1 };
}
