// The edits away from an error that belong with its own: imports, other uses of a name, and an `async`.
import { posix } from 'node:path';
import {
  escapePattern,
  findBinding,
  type Import,
  importsOf,
  isFunction,
  isName,
  isVariable,
  keyOf,
  type NodeChange,
  scopeOfBinding,
  type Source,
  type SyntaxNode,
  tokensOf,
  type WantedImport,
} from '#syntax';
import { isAsync } from '../apply/await';
import { isRelative } from '../apply/imports';
import { listBroughtVariables } from '../apply/names';
import { placeRule } from '../apply/place';
import { isRenaming, type Rewriting, type Rule } from '../rule';
import { fixedWordsOf, wordsIn } from '../words';
import type { Example } from './examples';
import { type Abstraction, abstractExample } from './holes';
import { writeRule } from './write';

const MOST_ALSO = 3;

export interface ImportChanges {
  /** All that the edited file imports. */
  current: WantedImport[];
  gained: WantedImport[];
  /** Imported or passed on from another module than before. */
  moved: WantedImport[];
  lost: string[];
}

interface Lesson {
  example: Example;
  abstraction: Abstraction;
  /** The file's changes that are at no error. */
  loose: NodeChange[];
  imports: ImportChanges;
}

export function compareImports(before: Source, after: Source): ImportChanges {
  const [old, current] = [listImports(before), listImports(after)];
  const pickMissing = (entries: WantedImport[], from: WantedImport[]) =>
    entries.filter(({ local }) => !from.some((entry) => entry.local === local));
  const [oldOrigins, origins] = [
    [...old, ...listPassedOn(before)],
    [...current, ...listPassedOn(after)],
  ];
  const moved = origins.filter(({ imported, local, from }) => {
    const earlier = oldOrigins.filter((entry) => entry.imported === imported && entry.local === local);
    return earlier.length > 0 && earlier.every((entry) => entry.from !== from);
  });
  return {
    current,
    gained: pickMissing(current, old),
    moved,
    lost: pickMissing(old, current).map(({ local }) => local),
  };
}

/** Gives nothing if the rule would carry a variable of the example's own file to other files. */
export function addSteps(rule: Rule, lesson: Lesson): Rule | undefined {
  const { example, abstraction, loose, imports } = lesson;
  const placed = placeRule(rule, example.old.source, example.site);
  const place = example.edited[0];
  const isInImport = isWithinImport(example.old);
  const brought = placed && !isInImport ? listBroughtVariables(placed) : [];
  const needed = imports.current.filter(({ local }) => brought.includes(local));
  const isLocal = (word: string) => {
    const binding = place && findBinding(word, place);
    if (!binding || example.edited.some((node) => node.contains(binding))) return false;
    return scopeOfBinding(binding) !== binding.source.root || !needed.some(({ local }) => local === word);
  };
  if (brought.some(isLocal)) return undefined;

  const also = loose
    .filter(({ old }) => !isWithinImport(old) && !old.contains(example.old))
    .flatMap((change) => writeRenaming(change, rule, lesson) ?? writeDeclaration(change, rule, lesson) ?? []);
  const told = [...abstraction.slots.keys()].flatMap(wordsIn);
  const oldWords = isInImport ? [] : fixedWordsOf(rule.before);
  const [oldOwner, owner] = [example.old, place].map((node) => node?.ancestors.find(isFunction));
  return {
    ...rule,
    also: [...new Map(also.map((rewriting) => [rewriting.before, rewriting])).values()].slice(0, MOST_ALSO),
    imports: needed,
    unimports: imports.lost.filter((name) => oldWords.includes(name) && !told.includes(name)),
    makesAsync: (oldOwner && owner && isAsync(owner) && !isAsync(oldOwner)) || undefined,
  };
}

function listImports(source: Source): WantedImport[] {
  return importsOf(source).flatMap((found) =>
    found.bindings.map((binding) => {
      const asType = new RegExp(`^import type\\b|\\btype ${binding.imported.replace(/\W/g, '\\$&')}\\b`);
      return { ...binding, from: rootPath(found), isType: asType.test(found.node.text) || undefined };
    }),
  );
}

function listPassedOn(source: Source): WantedImport[] {
  return importsOf(source).flatMap((found) =>
    found.node.findAll('export_specifier').map(({ named: [name], text }) => ({
      from: rootPath(found),
      imported: name?.text ?? text,
      local: text,
    })),
  );
}

function rootPath({ from, node }: Import): string {
  return isRelative(from) ? `./${posix.join(posix.dirname(node.source.path), from)}` : from;
}

function isWithinImport(node: SyntaxNode): boolean {
  return [node, ...node.ancestors].some(({ kind }) => /^import_(from_)?statement$/.test(kind));
}

/** A variable that the example renames is renamed elsewhere too. For a bare rename, that goes without saying. */
function writeRenaming(
  { old, edited }: NodeChange,
  rule: Rule,
  { example, abstraction }: Lesson,
): Rewriting | undefined {
  const { slots } = abstraction;
  const spell = (text: string) => (slots.has(text) ? `$${slots.get(text)}` : escapePattern(text));
  const to = edited[0]?.text;
  const isSame = example.changes.some(
    (change) => change.old.text === old.text && change.edited[0]?.text === to,
  );
  const isImplied = isRenaming(rule) && scopeOfBinding(example.old) !== undefined;
  return isName(old) && isVariable(old) && isSame && to !== undefined && !isImplied
    ? { before: spell(old.text), after: spell(to) }
    : undefined;
}

/** The declaration of a function whose call has changed. */
function writeDeclaration(
  change: NodeChange,
  rule: Rule,
  { example, abstraction }: Lesson,
): Rewriting | undefined {
  const {
    old,
    edited: [first],
  } = change;
  const used = example.old.findAll('identifier').map(({ text }) => text);
  const fixed = fixedWordsOf(rule.before).filter((word) => used.includes(word));
  const depth = [old, ...old.ancestors]
    .slice(0, 3)
    .findIndex((node) => fixed.includes(node.field('name')?.text ?? ''));
  const holder = [old, ...old.ancestors][depth];
  const partner = first && [first, ...first.ancestors][depth];
  const name = holder?.field('name');
  if (!holder || !partner || !name || abstraction.before.some(({ node }) => node && holder.contains(node)))
    return undefined;

  const declaration = {
    old: holder,
    edited: [partner],
    changes: [change],
    site: { message: '', offset: name.start },
  };
  const open = abstractExample(declaration, []);
  const named = open && {
    ...open,
    before: open.before.filter(({ node }) => node !== name),
    after: open.after.filter(({ node }) => keyOf(node?.text ?? '') !== name.text),
  };
  const written = named && writeRule(declaration, named, rule.language);
  const hasName = written && tokensOf(written.before).some(({ text }) => text === name.text);
  return hasName ? { before: written.before, after: written.after } : undefined;
}
