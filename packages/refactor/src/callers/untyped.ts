// Places where no type shows whether a name is the changed one.
import { groupBy, parentOf } from '#disk';
import { findWords, importsOf, isComponent, type SyntaxNode } from '#syntax';
import { type ApiChange, isRefactoring, type Refactoring } from '../model/change';
import { findLoad } from '../code/loads';
import { findAccess, readKey, withQuotes } from '../code/nodes';
import { matchWord } from '../code/words';
import type { Workspace } from '../model/workspace';
import { isMocked, isTakenFromModule } from './searches';
import type { LeftPlace } from './use';

const TEMPLATE = /\.(html?|vue|svelte|astro|hbs|handlebars|ejs|njk|pug|liquid|mdx)$/;

/** Most strings, and most keys of objects that nothing types, are something else that has the same word. */
export function isWorthListing(node: SyntaxNode, { type, before }: Refactoring): boolean {
  if (type === 'file') return false;
  if (type === 'export')
    return isTakenFromModule(node) || findLoad(node) !== undefined || isMocked(node) || isFromModule(node);
  const key = withQuotes(node);
  const object = [key.parent, key.parent?.parent].find((holder) => holder?.kind === 'object');
  if (!object) return key === node || key.parent?.kind === 'subscript_expression';
  const keys = object.named.map((entry) => readKey(entry.named[0] ?? entry));
  const hasSibling = keys.some((name) => name !== before.name && before.siblings?.includes(name ?? ''));
  const taker = object.ancestors.find(({ kind }) => !/^(object|pair|array)$/.test(kind));
  return hasSibling || keys.length === 1 || taker?.kind === 'arguments';
}

/** In templates, and in the strings of a file that holds its own template. */
export function findInTemplates(changes: readonly ApiChange[], workspace: Workspace): LeftPlace[] {
  const members = changes.filter((change) =>
    isRefactoring(change)
      ? change.type === 'member' || change.call
      : change.type === 'removed' && change.before.owner,
  );
  const paths = members.length > 0 ? workspace.search(members.map(({ before }) => before.name)) : [];
  const owners = members.flatMap(({ type, before }) => (type === 'removed' ? (before.owner ?? []) : []));
  const users = groupBy(workspace.search([...new Set(owners)]), parentOf);
  // Nothing else ties a removed member to a template, and many types have a `name`.
  const isBesideOwner = (path: string, owner = '') =>
    users.get(parentOf(path))?.some((user) => matchWord(owner).test(workspace.read(user) ?? ''));
  return paths.filter(workspace.mayWrite).flatMap((path) => {
    const markup = readMarkup(path, workspace.read(path) ?? '');
    if (markup === '') return [];
    const lines = markup.split('\n');
    return members
      .filter(({ before }) => workspace.mayUse(path, before.path))
      .filter(({ type, before }) => type !== 'removed' || isBesideOwner(path, before.owner))
      .flatMap((change) => {
        const pattern = matchInMarkup(change);
        return lines.flatMap((text, index) => (pattern.test(text) ? { change, path, line: index + 1 } : []));
      });
  });
}

function matchInMarkup({ type, before }: ApiChange): RegExp {
  const word = matchWord(before.name).source;
  if (type === 'removed') return new RegExp(`(?<![\\w$.?])[\\w$]+\\??\\.${word}`);
  return new RegExp(type === 'member' ? `\\.${word}|${word}\\]?=|\\{\\{\\s*${word}` : `${word}\\(`);
}

/** All else is blanked, but for the ends of its lines. */
function readMarkup(path: string, text: string): string {
  const blank = (code: string) => code.replace(/[^\n]/g, '');
  if (isComponent(path) || TEMPLATE.test(path)) return text.replace(/<(script|style)\b[^]*?<\/\1>/g, blank);
  if (!/\.[jt]s$/.test(path) || !text.includes('template:')) return '';
  return text
    .split(/(?<=template:\s*)(`[^`]*`|'[^'\n]*')/)
    .map((part, index) => (index % 2 ? part : blank(part)))
    .join('');
}

/** As in `money.format` after `const money = require('money')`, or a key of the pattern there. */
function isFromModule(node: SyntaxNode): boolean {
  const holder = findAccess(node).named[0]?.text;
  return importsOf(node.source).some(({ bindings }) =>
    bindings.some(({ local, imported }) =>
      imported === '*'
        ? local === holder
        : imported === node.text && findWords(node.source, imported)[0] === node,
    ),
  );
}
