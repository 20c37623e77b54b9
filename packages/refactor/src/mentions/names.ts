// Each place where a page has a symbol's old name, and whether that clearly means the symbol.
import { findBinding, findWords, isVariable, type Span, type SyntaxNode } from '#syntax';
import { matchWord } from '../code/words';
import { type Example, findExample, type Page } from './page';
import { looksBack } from './past';
import { isOfAnother, readsAsCode } from './sentences';
import type { Subject } from './subject';
import { type Tie, traceKey, traceName } from './tie';

const LINK_TAG = /(\{@(link\w*|inheritDoc)\s+|@see\s+|\[\[|@\w+\s+\{[^}]*)([\w$.]+[.#])?$/i;

interface Occurrence extends Span {
  /** `address` is a part of a path, a link or an id. */
  context: 'example' | 'link' | 'code' | 'prose' | 'address';
  /** The names before its dot. */
  qualifier?: string;
  /** In an example that could be parsed, its token. */
  node?: SyntaxNode;
  /** It may be meant to have the old name. */
  looksBack: boolean;
  isInHeading: boolean;
}

export function listOccurrences(page: Page, subject: Subject): Occurrence[] {
  const { prose, headings, endOfFrontMatter } = page;
  const { name } = subject;
  const aboutBoth = listPassagesWithNewName(page, subject);

  return [...prose.matchAll(matchWord(name, 'g'))].map(({ index: start }) => {
    const end = start + name.length;
    const holds = (span: Span) => span.start <= start && start < span.end;
    const before = prose.slice(prose.lastIndexOf('\n', start) + 1, start);
    const after = prose.slice(end, end + prose.slice(end).search(/\r?\n|$/));
    const example = findExample(page, start);
    const node = findToken(example, start);
    const isCode = node !== undefined;
    const isAddress =
      start < endOfFrontMatter ||
      /(\/[^\s([`]*|\w-|[("'\s]#)$/.test(before) ||
      /^(\/|-\w|\.(md|html|[cm]?[jt]sx?|vue)\b)/.test(after);
    return {
      start,
      end,
      context: isAddress && !isCode ? 'address' : readContext(example, before, node),
      qualifier: /([\w$][\w$.]*?|[)\]])(?:\.prototype)?(?:\??\.|#)$/.exec(before)?.[1],
      node,
      looksBack: aboutBoth.some(holds) || looksBack(page, { start, end }),
      isInHeading: headings.some(holds),
    };
  });
}

/** Whoever wrote the new name knew of the change. A plain word counts only where it is written as code. */
function listPassagesWithNewName(page: Page, { change, isRenamed }: Subject): Span[] {
  const { prose, passages } = page;
  const { name } = change.after;
  const isName = (offset: number) =>
    !/^[A-Z]?[a-z]+$/.test(name) ||
    /(`|\w[.#]|@\w+ )$/.test(prose.slice(Math.max(0, offset - 12), offset)) ||
    findToken(findExample(page, offset), offset) !== undefined;
  const offsets = [...prose.matchAll(matchWord(name, 'g'))].map(({ index }) => index).filter(isName);
  return passages.filter(
    ({ start, end }) => isRenamed && offsets.some((offset) => start <= offset && offset < end),
  );
}

/** Nothing for a word of a comment or of a string. */
function findToken(example: Example | undefined, offset: number): SyntaxNode | undefined {
  const leaf = example?.source?.leafAt(offset - example.start);
  return leaf && example && leaf.start === offset - example.start && leaf.kind.includes('identifier')
    ? leaf
    : undefined;
}

function readContext(example: Example | undefined, before: string, node?: SyntaxNode): Occurrence['context'] {
  if (example) return !node && example.source && /(^|\s)\/[/*]/.test(before) ? 'prose' : 'example';
  if (LINK_TAG.test(before)) return 'link';
  return before.replace(/`+/g, '`').split('`').length % 2 === 0 ? 'code' : 'prose';
}

/** An example that imports the name is not asked about: its import says what it means. */
export function isClear(occurrence: Occurrence, subject: Subject, tie: Tie, page: Page): boolean {
  const { context, qualifier, node } = occurrence;
  const { change, isDistinctive } = subject;
  if (occurrence.looksBack || context === 'address' || tie === 'foreign') return false;
  if (context === 'example' && (!node || change.call)) return false;
  if (!node && isOfAnother(occurrence, page, subject)) return false;
  if (change.type === 'member') return isClearMember(occurrence, subject, tie, page);
  if (qualifier || tie === 'unsure') return false;
  if (node && (!isVariable(node) || node.kind.startsWith('shorthand') || findBinding(node.text, node)))
    return false;
  if (context === 'prose') return tie === 'ours' && readsAsCode(occurrence, page, subject);
  // A plain word in backticks may as well be an option, a command or a field.
  if (tie === 'ours') return isDistinctive || context !== 'code' || subject.isUnique;
  return (context === 'link' || (tie === 'near' && isDistinctive)) && subject.isUnique;
}

function isClearMember(occurrence: Occurrence, subject: Subject, tie: Tie, page: Page): boolean {
  const { context, qualifier, node } = occurrence;
  const { name, change } = subject;
  if (qualifier === change.before.owner)
    return tie === 'ours' || (tie !== 'unsure' && subject.hasUniqueOwner);
  if (context === 'link' && !qualifier && page.code && page.path === change.after.path)
    return findWords(page.code, name).length === 0;
  if (!subject.isDistinctive || !subject.isUnique) return false;
  if (node) return node.kind === 'property_identifier' && traceKey(node, page, subject) === true;
  if (qualifier) return traceName(qualifier.replace(/\..*/, ''), page, subject) === true;
  if (context === 'prose') return tie === 'ours' && readsAsCode(occurrence, page, subject);
  return tie === 'ours' || tie === 'near';
}

/** Most uses of a plain word are about something else. */
export function isWorthListing({ context, node }: Occurrence, subject: Subject, tie: Tie): boolean {
  const { change, isDistinctive } = subject;
  if (tie === 'foreign') return false;
  const isTied = tie === 'ours' || tie === 'unsure';
  if (!subject.isRenamed)
    return (
      change.call !== undefined &&
      /^(call|new)_expression$/.test(
        String((change.type === 'member' ? node?.parent : node)?.parent?.kind),
      ) &&
      (isDistinctive || isTied)
    );
  if (isDistinctive) return true;
  return context === 'prose' || context === 'address'
    ? isTied && change.type === 'export'
    : isTied || subject.isUnique;
}
