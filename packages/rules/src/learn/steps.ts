// The edits away from an error that belong with its own: imports, other uses of a name, and an `async`.
import { posix } from 'node:path';
import {
  escapePattern,
  importsOf,
  isFunction,
  isName,
  keyOf,
  type NodeChange,
  type Source,
  type SyntaxNode,
  tokensOf,
  type WantedImport,
} from '#syntax';
import { fixedWordsOf, wordsIn } from '../message';
import type { Rewriting, Rule } from '../rule';
import type { Example } from './examples';
import { type Abstraction, abstractExample } from './holes';
import { writeRule } from './write';

const MOST_ALSO = 3;

export interface ImportChanges {
  gained: WantedImport[];
  lost: string[];
}

export function compareImports(before: Source, after: Source): ImportChanges {
  const [old, now] = [before, after].map((source) =>
    importsOf(source).flatMap(({ from, bindings, node }) =>
      bindings.map((binding): WantedImport => {
        const isType = new RegExp(
          `^import type\\b|\\btype ${binding.imported.replace(/\W/g, '\\$&')}\\b`,
        ).test(node.text);
        const rooted = /^\.\.?(\/|$)/.test(from) ? `./${posix.join(posix.dirname(source.path), from)}` : from;
        return { ...binding, from: rooted, isType: isType || undefined };
      }),
    ),
  ) as [WantedImport[], WantedImport[]];
  const onlyIn = (these: WantedImport[], those: WantedImport[]) =>
    these.filter(({ local }) => !those.some((one) => one.local === local));
  return { gained: onlyIn(now, old), lost: onlyIn(old, now).map(({ local }) => local) };
}

export function findSteps(
  rule: Rule,
  example: Example,
  abstraction: Abstraction,
  loose: NodeChange[],
  imports: ImportChanges,
) {
  const isInImport = (node: SyntaxNode) =>
    [node, ...node.ancestors].some(({ kind }) => /^import_(from_)?statement$/.test(kind));
  const also = loose
    .filter(({ old }) => !isInImport(old) && !old.contains(example.old))
    .flatMap((change) => writeAlso(change, rule, example, abstraction) ?? []);
  const [oldWords, newWords] = [rule.before, rule.after].map(fixedWordsOf) as [string[], string[]];
  const told = [...abstraction.slots.keys()].flatMap(wordsIn);
  const isOwn = !isInImport(example.old);
  const isAsync = (node: SyntaxNode | undefined) =>
    !!node?.ancestors.find(isFunction)?.children.some(({ kind }) => kind === 'async');
  return {
    also: [...new Map(also.map((one) => [one.before, one])).values()].slice(0, MOST_ALSO),
    imports: isOwn ? imports.gained.filter(({ local }) => newWords.includes(local)) : [],
    unimports: isOwn ? imports.lost.filter((name) => oldWords.includes(name) && !told.includes(name)) : [],
    makesAsync: (isAsync(example.now[0]) && !isAsync(example.old)) || undefined,
  };
}

/** A change belongs with the example if it is about a name that the example changes or matches. */
function writeAlso(
  change: NodeChange,
  rule: Rule,
  example: Example,
  { before: holes, slots }: Abstraction,
): Rewriting | undefined {
  const { old, now } = change;
  const spell = (text: string) => (slots.has(text) ? `$${slots.get(text)}` : escapePattern(text));
  const isSameRenaming = example.changes.some(
    (own) => own.old.text === old.text && own.now[0]?.text === now[0]?.text,
  );
  if (isName(old) && isSameRenaming)
    return old.kind === 'property_identifier'
      ? undefined
      : { before: spell(old.text), after: spell(now[0]?.text ?? '') };

  // As the declaration of a function whose call has changed.
  const fixed = fixedWordsOf(rule.before).filter((word) =>
    example.old.findAll('identifier').some(({ text }) => text === word),
  );
  const holder = [old, ...old.ancestors]
    .slice(0, 3)
    .find((node) => fixed.includes(node.field('name')?.text ?? ''));
  const partner = holder && now[0] && [now[0], ...now[0].ancestors][[old, ...old.ancestors].indexOf(holder)];
  if (!holder || !partner || holes.some(({ node }) => node && holder.contains(node))) return undefined;
  const name = holder.field('name') as SyntaxNode;
  const own = { old: holder, now: [partner], changes: [change], site: { message: '', offset: name.start } };
  const abstraction = abstractExample(own, []);
  const named = abstraction && {
    ...abstraction,
    before: abstraction.before.filter(({ node }) => node !== name),
    after: abstraction.after.filter(({ node }) => keyOf(node?.text ?? '') !== name.text),
  };
  const written = named && writeRule(own, named, rule.language);
  const hasName = written && tokensOf(written.before).some(({ text }) => text === name.text);
  return hasName ? { before: written.before, after: written.after } : undefined;
}
