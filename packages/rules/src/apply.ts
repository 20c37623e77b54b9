// Applies rules to one file, at its reported errors and nowhere else. Where a rule is unsure, it abstains.
import { posix } from 'node:path';
import {
  addImport,
  dropImport,
  familyOf,
  fillPattern,
  isFunction,
  matchPattern,
  parse,
  type Rewrite,
  scopeOfBinding,
  scopeOfUse,
  type Source,
  type Span,
  splice,
  tokensOf,
} from '#syntax';
import { fixedWordsOf, wordsIn } from './message';
import { codeAt, describeResult, fitsError, type Placed, placeRule } from './place';
import type { Rule, Site } from './rule';

const KEYWORD =
  /^(as|async|await|const|else|export|for|function|if|import|in|is|let|new|not|of|override|readonly|return|static|type|typeof|void)$/;

export interface RuleEdit<Given extends Site> {
  site: Given;
  rule: Rule;
  /** The code that it matched, and where that stood and now stands. */
  code: string;
  from: Span;
  to: Span;
}

/** `path` starts at the top of the working tree. */
export function applyRules<Given extends Site>(
  path: string,
  text: string,
  sites: readonly Given[],
  rules: readonly Rule[],
) {
  const usable = rules.filter(
    (rule) =>
      rule.language === familyOf(path) && sites.some((site) => fitsError(rule, site)) && !isGuess(rule),
  );
  const source = usable.length > 0 ? parse(path, text) : undefined;
  if (!source) return { text, edits: [] };

  const rewrites = new Map<string, Rewrite>();
  // Several errors may ask for one edit.
  const once = (rewrite: Rewrite) => {
    const key = JSON.stringify([
      rewrite.start,
      rewrite.end,
      rewrite.pieces.filter((piece) => typeof piece === 'string'),
    ]);
    if (!rewrites.has(key)) rewrites.set(key, rewrite);
    return rewrites.get(key) as Rewrite;
  };
  const chosen = sites.flatMap((site) => {
    const placed = choose(usable, source, site);
    return placed ? { site, placed, rewrite: once(placed.rewrite) } : [];
  });
  const spliced = splice(source, [...rewrites.values()]);
  const made = chosen.filter(({ rewrite }) => spliced.placed.has(rewrite));
  const steps = made.flatMap(({ placed }) => stepsOf(placed, source));
  for (const { rewrite } of chosen)
    if (!spliced.placed.has(rewrite)) rewrites.forEach((one, key) => one === rewrite && rewrites.delete(key));
  const whole =
    steps.length > 0 ? splice(source, [...new Set([...rewrites.values(), ...steps.map(once)])]) : spliced;

  const edits = made.flatMap(({ site, placed: { rule, match }, rewrite }): RuleEdit<Given>[] => {
    const to = whole.placed.get(rewrite);
    return to
      ? [
          {
            site,
            rule,
            code: codeAt(match.node),
            from: { start: match.start, end: match.end },
            to: { start: to.start, end: to.end },
          },
        ]
      : [];
  });
  return dropImports(path, whole.text, edits);
}

/** The most specific rule wins, and then one that has never gone wrong. If two of those disagree, neither does. */
function choose(rules: readonly Rule[], source: Source, site: Site): Placed | undefined {
  const fits = rules
    .flatMap((rule) => placeRule(rule, source, site) ?? [])
    .filter((placed) => !writesPlaceholder(placed));
  const best = Math.max(...fits.map(({ rule }) => specificityOf(rule)));
  const tied = fits.filter(({ rule }) => specificityOf(rule) === best);
  const unrefuted = tied.filter(({ rule }) => rule.not.length === 0);
  const winners = unrefuted.length > 0 ? unrefuted : tied;
  return new Set(winners.map(describeResult)).size === 1 ? winners[0] : undefined;
}

/** A scrubbed message, or a rule that was scrubbed on its way here, has the placeholder where a value was. */
function writesPlaceholder({ rewrite }: Placed): boolean {
  return rewrite.pieces.some((piece) => typeof piece === 'string' && piece.includes('REDACTED'));
}

function specificityOf({ before }: Rule): number {
  return tokensOf(before).reduce((sum, { type }) => sum + (type === 'list' ? 0 : type === 'hole' ? 1 : 2), 0);
}

/** It brings a name or a value from nowhere to code of any kind, on the word of a single example. */
function isGuess({ before, after, message, examples = Infinity }: Rule): boolean {
  const names = (pattern: string) => fixedWordsOf(pattern).filter((word) => !KEYWORD.test(word));
  const told = wordsIn(message);
  const bringsValue = tokensOf(after).some((token) => token.type === 'string' && token.parts.length === 1);
  return (
    examples < 2 &&
    names(before).length === 0 &&
    (bringsValue || names(after).some((word) => !told.includes(word)))
  );
}

function stepsOf({ rule, match }: Placed, source: Source): Rewrite[] {
  const imports = rule.imports.flatMap((wanted) => {
    const relative = posix
      .relative(`/${posix.dirname(source.path)}`, `/${wanted.from}`)
      .replace(/^(?!\.\.)/, './');
    return addImport(source, wanted.from.startsWith('./') ? { ...wanted, from: relative } : wanted) ?? [];
  });
  const owner = rule.makesAsync ? match.node.ancestors.find(isFunction) : undefined;
  const head = owner?.children.find(({ kind }) => !/modifier|decorator|^static$/.test(kind));
  const async =
    head && head.kind !== 'async' ? [{ start: head.start, end: head.start, pieces: ['async '] }] : [];

  const given = Object.fromEntries(
    Object.entries(match.bindings).flatMap(([name, { text }]) => (/\d/.test(name) ? [[name, { text }]] : [])),
  );
  const scope = scopeOfBinding(match.node);
  const also = rule.also.flatMap(({ before, after }) => {
    const words = [...fixedWordsOf(before), ...Object.values(given).map(({ text }) => text)];
    const names = source.root
      .findAll('identifier', 'type_identifier')
      .filter((name) => words.includes(name.text) && (!scope || scopeOfUse(name, scope) === scope));
    const nodes = new Set(
      names.flatMap((name) => (tokensOf(before).length === 1 ? [name] : name.ancestors.slice(0, 2))),
    );
    return [...nodes].flatMap((node) => {
      const other = node === match.node ? undefined : matchPattern(before, node, { given });
      const pieces = other && fillPattern(before, after, other);
      return other && pieces ? { start: other.start, end: other.end, pieces } : [];
    });
  });
  return [...imports, ...async, ...also];
}

/** Only now is it known whether anything still uses them. */
function dropImports<Given extends Site>(path: string, given: string, edits: RuleEdit<Given>[]) {
  let text = given;
  for (const name of new Set(edits.flatMap(({ rule }) => rule.unimports))) {
    const source = parse(path, text);
    const gone = source && dropImport(source, name);
    if (!gone) continue;
    text = text.slice(0, gone.start) + text.slice(gone.end);
    const shift = gone.end - gone.start;
    for (const edit of edits.filter(({ to }) => to.start >= gone.end))
      edit.to = { start: edit.to.start - shift, end: edit.to.end - shift };
  }
  return { text, edits };
}
