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
import { firstLineOf, fixedWordsOf, toTemplate } from '../message';
import { contextOf } from '../place';
import { blankRule, type Rule } from '../rule';
import type { Example } from './examples';
import type { Abstraction, Hole } from './holes';

const LONGEST = 600;

/** Its lines start at no indentation, and each level is a tab. */
export function writePattern({ text }: Source, { start, end }: Span, holes: readonly Hole[]): string {
  let at = start;
  let pattern = '';
  for (const hole of holes.filter((one) => one.start >= start && one.end <= end)) {
    pattern += escapePattern(text.slice(at, hole.start)) + hole.text + (hole.start === hole.end ? ' ' : '');
    at = hole.end;
  }
  pattern += escapePattern(text.slice(at, end));
  const base = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start - 1) + 1))?.[0].length ?? 0;
  const depths = Array.from(pattern.matchAll(/\n([ \t]*)(?=\S)/g), ([, indent = '']) => indent.length);
  const levels = [...new Set(depths.filter((depth) => depth > base))].sort((a, b) => a - b);
  return pattern.replace(
    /\r?\n([ \t]*)/g,
    (_, indent: string) => `\n${'\t'.repeat(levels.indexOf(indent.length) + 1)}`,
  );
}

/** Where the new code stands, without brackets that only its surroundings asked for. */
export function spanOfNew({ old, now }: Pick<Example, 'old' | 'now'>): Span | undefined {
  const [first, last] = [now[0], now.at(-1)];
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
): Rule | undefined {
  const { old, now, site } = example;
  const span = spanOfNew(example);
  let before = writePattern(old.source, old, abstraction.before).replace(/,(?=\s*[)\]}])/g, '');
  let after = span && now[0] ? writePattern(now[0].source, span, abstraction.after) : '';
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
  const context = contextOf(old);
  return {
    ...blankRule(),
    language,
    code: site.code,
    message: toTemplate(firstLineOf(site.message), { bound: abstraction.slots, fixedWords, isPinned }),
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
    roles: rolesOf(abstraction, before, after),
    inside: isWrap ? [context].filter((one) => one !== undefined) : undefined,
    examples: 1,
  };
}

/** The names of the old code that stay in its pattern. */
function namesIn({ old }: Example, { before }: Abstraction): SyntaxNode[] {
  const names = old.findAll('identifier', 'property_identifier', 'type_identifier', 'string');
  return names.filter((name) => !before.some(({ start, end }) => start < name.end && name.start < end));
}

/** The fewest tokens from the error on that stand nowhere earlier in the pattern. */
export function anchorIn(pattern: string, fromError: string): string | undefined {
  const tokens = tokensOf(pattern);
  const rest = tokensOf(
    fromError.replace(/,(?=\s*[)\]}])/g, '').replace(pattern.endsWith(';') ? /$^/ : /;$/, ''),
  );
  const first = tokens[tokens.length - rest.length];
  if (!first || first.text !== rest[0]?.text) return undefined;
  const candidates = tokens.slice(tokens.indexOf(first)).map(({ end }) => pattern.slice(first.start, end));
  return candidates.find((text) => pattern.indexOf(text) === first.start && !text.includes('\n'));
}

/** A value that keeps its neighbours is only context, and may be any value. A number or a regex may be why the edit is right. */
function rolesOf(abstraction: Abstraction, before: string, after: string): Rule['roles'] {
  const neighboursIn = (pattern: string, text: string) => {
    const tokens = tokensOf(pattern).map((token) => token.text);
    const at = tokens.indexOf(text);
    return `${tokens[at - 1]} ${tokens[at + 1]}`;
  };
  const holes = abstraction.before.filter(({ node, text }) => node && /[A-Z]$/.test(text)).reverse();
  const entries = holes.map(({ node, text }) => {
    const role = roleOf(node as SyntaxNode);
    const isContext =
      abstraction.novel.length === 0 &&
      isValue(role) &&
      !['number', 'regex'].includes(role) &&
      neighboursIn(before, text) === neighboursIn(after, text);
    return [text.slice(-1), [isContext ? 'any' : role]] as const;
  });
  return Object.fromEntries(
    entries
      .reverse()
      .filter(([name], index) => entries.findIndex(([other]) => other === name) === index)
      .map(([name, roles]) => [name, [...roles]]),
  );
}
