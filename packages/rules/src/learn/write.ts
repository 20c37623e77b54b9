// Writes an example with its holes as the two patterns of a rule.
import {
  escapePattern,
  isValue,
  keyOf,
  roleOf,
  type Source,
  type Span,
  type SyntaxNode,
  tokensOf,
} from '#syntax';
import { kindOfName } from '../apply/names';
import { contextOf, isLogical } from '../apply/place';
import { firstLineOf, quotedIn, toTemplate } from '../message';
import { blankRule, isRenaming, type Rule } from '../rule';
import type { TypeAt } from '../site';
import { fixedWordsOf } from '../words';
import { constrainHoles } from './constraints';
import type { Example } from './examples';
import type { Abstraction, Hole } from './holes';

const LONGEST = 600;

/** Its lines start at no indentation, and each level is a tab. */
export function writePattern({ text }: Source, { start, end }: Span, holes: readonly Hole[]): string {
  let at = start;
  let pattern = '';
  for (const hole of holes.filter((inner) => inner.start >= start && inner.end <= end)) {
    pattern += escapePattern(text.slice(at, hole.start)) + hole.text + (hole.start === hole.end ? ' ' : '');
    at = hole.end;
  }
  pattern += escapePattern(text.slice(at, end));
  const base = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start - 1) + 1))?.[0].length ?? 0;
  const depths = Array.from(pattern.matchAll(/\n([ \t]*)(?=\S)/g), ([, indent = '']) => indent.length);
  const levels = [...new Set(depths.filter((depth) => depth > base))].sort((left, right) => left - right);
  return pattern.replace(
    /\r?\n([ \t]*)/g,
    (_, indent: string) => `\n${'\t'.repeat(levels.indexOf(indent.length) + 1)}`,
  );
}

/** Where the new code stands, without brackets that only its surroundings asked for. */
function spanOfNew({ old, edited }: Pick<Example, 'old' | 'edited'>): Span | undefined {
  const [first, last] = [edited[0], edited.at(-1)];
  if (!first || !last) return undefined;
  const isBracketed = first === last && /^parenthesized/.test(first.kind) && !/^parenthesized/.test(old.kind);
  const inner =
    isBracketed && keyOf(first.named[0]?.text ?? '') !== keyOf(old.text) ? first.named[0] : undefined;
  return inner ?? { start: first.start, end: last.end };
}

export function writeRule(
  example: Example,
  abstraction: Abstraction,
  language: Rule['language'],
  typeAt?: TypeAt,
): Rule | undefined {
  const { old, edited, site } = example;
  const span = spanOfNew(example);
  let before = writePattern(old.source, old, abstraction.before).replace(/,(?=\s*[)\]}])/g, '');
  let after = span && edited[0] ? writePattern(edited[0].source, span, abstraction.after) : '';
  // A file's own style decides on the last semicolon.
  if (before.endsWith(';') && after.endsWith(';'))
    [before, after] = [before.slice(0, -1), after.slice(0, -1)];
  const hasComment = old
    .findAll('comment')
    .some(
      (comment) => !abstraction.before.some((hole) => hole.start <= comment.start && comment.end <= hole.end),
    );
  if (before.length + after.length > LONGEST || hasComment || `${before}${after}`.includes('[REDACTED]'))
    return undefined;

  const fixedWords = new Set([before, after].flatMap(fixedWordsOf));
  const isPinned = abstraction.novel.length > 0 && namesIn(example, abstraction).length === 0;
  const isWrap =
    !/^\$\d$/.test(before) &&
    isValue(roleOf(old)) &&
    keyOf(after).includes(keyOf(before)) &&
    before !== after;
  // A call around the code that the message names does not depend on that code's name.
  const isAboutHole = isWrap && /\(\$[A-Z]\)$/.test(after) && quotedIn(site.message).includes(old.text);
  const free = isAboutHole ? old.text : undefined;
  const isCondition = old.parent?.start === old.start && isLogical(old.parent) && !isLogical(old);
  const context = isCondition ? 'condition' : contextOf(old);
  return {
    ...blankRule(),
    language,
    code: site.code,
    message: toTemplate(firstLineOf(site.message), {
      bound: abstraction.slots,
      fixedWords,
      isPinned,
      free,
      keepsOwner: abstraction.novel.length > 0,
    }),
    before,
    after,
    at: anchorIn(
      before,
      writePattern(
        old.source,
        { start: site.offset, end: old.end },
        abstraction.before.filter((hole) => hole.end > hole.start),
      ),
    ),
    ...constrainHoles(abstraction, { before, after }, typeAt),
    renames: isRenaming({ before, after }) ? findRenamed(example) : undefined,
    inside: isWrap ? [context ?? []].flat() : undefined,
    examples: 1,
  };
}

/** In `{ key }` only the new name shows which was meant. */
function findRenamed({ old, edited: [name] }: Example): Rule['renames'] {
  return kindOfName(old.kind.startsWith('shorthand') && name ? name : old);
}

/** The names of the old code that stay in its pattern. */
function namesIn({ old }: Example, { before }: Abstraction): SyntaxNode[] {
  const names = old.findAll('identifier', 'property_identifier', 'type_identifier', 'string');
  return names.filter((name) => !before.some(({ start, end }) => start < name.end && name.start < end));
}

/** The fewest tokens from the error on that stand nowhere earlier in the pattern. */
function anchorIn(pattern: string, fromError: string): string | undefined {
  const tokens = tokensOf(pattern);
  const rest = tokensOf(
    fromError.replace(/,(?=\s*[)\]}])/g, '').replace(pattern.endsWith(';') ? /$^/ : /;$/, ''),
  );
  const first = tokens[tokens.length - rest.length];
  if (!first || first.text !== rest[0]?.text) return undefined;
  const candidates = tokens.slice(tokens.indexOf(first)).map(({ end }) => pattern.slice(first.start, end));
  return candidates.find((text) => pattern.indexOf(text) === first.start && !text.includes('\n'));
}
