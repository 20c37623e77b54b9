// Each place where a page has a symbol's old name, and whether that clearly means the symbol.
import { findBinding, isVariable, type Span, type SyntaxNode } from '#syntax';
import { matchWord } from '../code/words';
import { LOOKS_BACK } from './documents';
import type { Example, Page } from './page';
import type { Subject, Tie } from './subject';

const OF_THE_PAST =
  /\b(formerly|previously|renamed|used to be|was (called|named)|deprecated|no longer|removed|legacy|(old|former|previous) name|(before|until|prior to) (version |v)?\d)/i;
/** As in "the old `parse`" and "lodash's `parse`". */
const OF_ANOTHER = /(\b(old|unlike)|\w['’]s|`['’]s) \W*$/i;
const LINK_TAG = /(\{@(link\w*|inheritDoc)\s+|@see\s+|\[\[|@\w+\s+\{[^}]*)([\w$.]+[.#])?$/i;

export interface Occurrence extends Span {
  /** `address` is a part of a path, a link or an id. */
  context: 'example' | 'link' | 'code' | 'prose' | 'address';
  /** The name before its dot. */
  qualifier?: string;
  /** In an example that could be parsed, its token. */
  node?: SyntaxNode;
  /** It may be meant to have the old name. */
  looksBack: boolean;
  isInHeading: boolean;
}

export function listOccurrences(page: Page, { name, change }: Subject): Occurrence[] {
  const { prose, examples, code, path } = page;
  const frontMatter = code ? 0 : (/^\ufeff?---\r?\n[^]*?\n---/.exec(prose)?.[0].length ?? 0);
  const findExample = (offset: number) => examples.find(({ start, end }) => start <= offset && offset < end);
  const headings = code ? [] : [...prose.matchAll(/^(#+) .*/gm)].filter(({ index }) => !findExample(index));
  const hasNewName = (text: string) => name !== change.after.name && matchWord(change.after.name).test(text);

  return [...prose.matchAll(matchWord(name, 'g'))].map(({ index: start }) => {
    const end = start + name.length;
    const before = prose.slice(prose.lastIndexOf('\n', start) + 1, start);
    const after = prose.slice(end, end + prose.slice(end).search(/\r?\n|$/));
    const sentence = `${before.split(/[.!?] /).at(-1)} ${after.split(/[.!?] /)[0]}`;
    const example = findExample(start);
    const above = headings.filter(({ index }) => index <= start);
    const sections = above.filter(([, level = ''], position) =>
      above.slice(position + 1).every(([, later = '']) => later.length > level.length),
    );
    const node = findToken(example, start);
    const isCode = node !== undefined;
    const isAddress =
      start < frontMatter ||
      /(\/[^\s([`]*|\w-|[("'\s]#)$/.test(before) ||
      /^(\/|-\w|\.(md|html|[cm]?[jt]sx?|vue)\b)/.test(after);
    return {
      start,
      end,
      context: isAddress && !isCode ? 'address' : readContext(example, before, node),
      qualifier: /([\w$]+|[)\]])(?:\.prototype)?(?:\??\.|#)$/.exec(before)?.[1],
      node,
      looksBack:
        (!code && LOOKS_BACK.test(path)) ||
        sections.some(([heading]) => LOOKS_BACK.test(heading)) ||
        hasNewName(example ? prose.slice(example.start, example.end) : sentence) ||
        (!isCode && (OF_THE_PAST.test(sentence) || OF_ANOTHER.test(before))),
      isInHeading: !code && !example && /^#+ /.test(before),
    };
  });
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
export function isClear(occurrence: Occurrence, subject: Subject, tie: Tie, { path }: Page): boolean {
  const { context, qualifier, node, looksBack } = occurrence;
  const { change, isDistinctive } = subject;
  if (looksBack || context === 'address' || (context === 'example' && (!node || change.call))) return false;
  if (change.type === 'member') {
    if (qualifier === change.before.owner || (context === 'link' && !qualifier && path === change.after.path))
      return true;
    const isKey = !node || node.kind === 'property_identifier';
    return isDistinctive && isKey && (context !== 'prose' || tie === 'ours') && subject.isUnique;
  }
  if (qualifier || tie === 'foreign' || tie === 'both') return false;
  if (node && (!isVariable(node) || node.kind.startsWith('shorthand') || findBinding(node.text, node)))
    return false;
  if (context === 'prose') return isDistinctive && tie === 'ours';
  // A plain word in backticks may as well be an option, a command or a field.
  if (tie === 'ours') return isDistinctive || context !== 'code' || subject.isUnique;
  return (isDistinctive || context === 'link') && subject.isUnique;
}

/** Most uses of a plain word are about something else. */
export function isWorthListing({ context, node }: Occurrence, subject: Subject, tie: Tie): boolean {
  const { change, isDistinctive } = subject;
  if (tie === 'foreign') return false;
  if (!subject.isRenamed)
    return (
      change.call !== undefined &&
      /^(call|new)_expression$/.test(
        String((change.type === 'member' ? node?.parent : node)?.parent?.kind),
      ) &&
      (isDistinctive || tie !== undefined)
    );
  if (isDistinctive) return true;
  return context === 'prose' || context === 'address'
    ? tie !== undefined && change.type === 'export'
    : tie !== undefined || subject.isUnique;
}
