// Whether one token has become another through a rename.
import type { SyntaxNode } from '#syntax';
import { matchWord, splitName } from './words';

const OF_MESSAGES = /^(throw\b|console\.|new \w*Error\b|(describe|it|test)\b|\w+\.displayName\b)/;

export interface Rename {
  from: string;
  to: string;
}

/** `node` is the old token. Any other string is data, and must stay as it is. */
export function isRenamed(node: SyntaxNode, before: string, after: string, { from, to }: Rename): boolean {
  if (!node.kind.startsWith('string') || isKeyString(node)) return before === from && after === to;
  if (isOwnValue(node, from)) return spells(before, from) && spells(after, to);
  const isMessage = node.ancestors.slice(0, 4).some(({ text }) => OF_MESSAGES.test(text));
  return isMessage && before.replace(matchWord(from, 'g'), () => to) === after;
}

/** As in `{ 'a': 1 }`, `T['a']`, `value['a']`, `'a' in value` and `spyOn(value, 'a')`. */
export function isKeyString(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent || /^(literal_type|subscript_expression)$/.test(parent.kind)) return true;
  const isName = [parent.field('key'), parent.field('name')].includes(node);
  const isSpied = parent.kind === 'arguments' && /^[\w.]*spyOn\(/.test(parent.parent?.text ?? '');
  return isName || isSpied || (parent.kind === 'binary_expression' && parent.children[1]?.text === 'in');
}

/** As in `Loading = 'loading'`. */
function isOwnValue(node: SyntaxNode, name: string): boolean {
  const holder = node.ancestors.find(({ kind }) => kind !== 'as_expression');
  return (holder?.field('name') ?? holder?.field('key'))?.text === name;
}

function spells(text: string, name: string): boolean {
  return splitName(text).join() === splitName(name).join();
}
