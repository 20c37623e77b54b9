// Whether new code is the old code, once some refactorings are undone. Layout, comments and the names of locals do not count.
import { argumentsOf, isCall, isVariable, scopeOfBinding, stringOf, type SyntaxNode } from '#syntax';
import { type CallChange, isGathered, type Slot } from '../model/change';
import type { Side } from '../model/workspace';
import { readCalledName, readKey } from './nodes';
import { isKeyString, isRenamed, type Rename } from './renames';

const SIGNS_OF_LAYOUT = /^[,;()|]$/;

export interface Undoing {
  /** Each old name may have become any of its new ones, or have stayed: another type may have a member of that name. */
  renames: readonly Rename[];
  /** Old names that are known to be of something else. */
  foreign?: ReadonlySet<SyntaxNode>;
  calls: readonly { from: string; to: string; call: CallChange }[];
}

interface Token {
  text: string;
  /** Set for a name or a string. */
  node?: SyntaxNode;
  isVariable?: boolean;
}

/** Gives what stands for a node in place of its own tokens, if anything does. */
export type Substitute = (node: SyntaxNode, side: Side) => (SyntaxNode | string)[] | undefined;

interface Comparison {
  undoing: Undoing;
  /** By default the calls are either all as they were, or all updated. */
  calls?: 'as-they-were' | 'updated';
  substitute?: Substitute;
}

/** Gives the old tokens that were renamed, or nothing if the code differs. */
export function compareCode(
  before: readonly SyntaxNode[],
  after: readonly SyntaxNode[],
  { undoing, calls, substitute }: Comparison,
): Token[] | undefined {
  const compareWith = (replace: Substitute | undefined) =>
    compareTokens(listTokens(before, 'before', replace), listTokens(after, 'after', replace), undoing);
  const asTheyWere = calls === 'updated' ? undefined : compareWith(substitute);
  if (asTheyWere || calls === 'as-they-were' || undoing.calls.length === 0) return asTheyWere;
  return compareWith((node, side) => substitute?.(node, side) ?? arrangeArguments(node, side, undoing));
}

export function labelSlot({ index, key, isSpread }: Slot): string {
  return isSpread ? `§${index}...` : `§${index}.${key ?? ''}`;
}

function listTokens(nodes: readonly SyntaxNode[], side: Side, substitute?: Substitute): Token[] {
  const tokens: Token[] = [];
  const visit = (node: SyntaxNode | string): void => {
    if (typeof node === 'string') return void tokens.push({ text: node });
    const isShorthand = node.kind.startsWith('shorthand_property_identifier');
    if (isShorthand) tokens.push({ text: node.text, node });
    const replacement = substitute?.(node, side);
    if (replacement) return replacement.forEach(visit);

    const content = node.kind === 'string' ? stringOf(node) : undefined;
    if (content !== undefined || node.children.length === 0) {
      const text = (content ?? node.text).replaceAll('\r\n', '\n');
      if (node.kind === 'jsx_text')
        return void tokens.push(...text.split(/\s+/).filter(Boolean).map(toToken));
      if (content !== undefined && (!isKeyString(node) || node.parent?.kind === 'literal_type'))
        tokens.push({ text: '"' });
      if (node.isNamed) return void tokens.push({ text, node, isVariable: isVariable(node) });
      const isOperator = node.parent?.kind === 'binary_expression';
      if (isOperator || !SIGNS_OF_LAYOUT.test(text)) tokens.push({ text });
      return;
    }
    if (/^pair(_pattern)?$/.test(node.kind)) return node.named.forEach(visit);
    // Brackets are left out, so the tree must tell how the code is grouped.
    const isGroup = /(?<!parenthesized)_expression$|^arguments$/.test(node.kind);
    [...(isGroup ? ['('] : []), ...node.children, ...(isGroup ? [')'] : [])].forEach(visit);
  };
  nodes.forEach(visit);
  return tokens;
}

function toToken(text: string): Token {
  return { text };
}

function compareTokens(before: Token[], after: Token[], { renames, foreign }: Undoing): Token[] | undefined {
  if (before.length !== after.length) return undefined;
  const oldLocals = numberLocals(before);
  const newLocals = numberLocals(after);
  const renamed: Token[] = [];
  for (const [index, oldToken] of before.entries()) {
    const newToken = after[index] as Token;
    const oldLocal = oldToken.isVariable ? oldLocals.get(oldToken.text) : undefined;
    const newLocal = newToken.isVariable ? newLocals.get(newToken.text) : undefined;
    if (oldLocal !== newLocal || !!oldToken.isVariable !== !!newToken.isVariable) return undefined;
    if (oldLocal !== undefined || oldToken.text === newToken.text) continue;
    const { node, text } = oldToken;
    const isForeign = !node || (foreign?.has(node) && !oldToken.isVariable);
    if (isForeign || !renames.some((rename) => isRenamed(node, text, newToken.text, rename)))
      return undefined;
    renamed.push(oldToken);
  }
  return renamed;
}

/** In the order in which they are declared. */
function numberLocals(tokens: readonly Token[]): Map<string, number> {
  const isLocal = ({ node, isVariable: isNamed }: Token) => isNamed && node && scopeOfBinding(node)?.parent;
  const names = new Set(tokens.filter(isLocal).map(({ text }) => text));
  return new Map([...names].map((name, index) => [name, index]));
}

/** The arguments of a changed function, each after its slot, in an order that both sides share. */
function arrangeArguments(node: SyntaxNode, side: Side, { calls }: Undoing): ReturnType<Substitute> {
  const call = node.kind === 'arguments' ? node.parent : undefined;
  const name = call && isCall(call) ? readCalledName(call) : undefined;
  const changed = calls.find(({ from, to }) => name === from || (side === 'after' && name === to));
  if (!call || !changed) return undefined;

  const slots = changed.call.parameters.map(({ slot }) => slot);
  const labelled = argumentsOf(call).flatMap((argument, index): [Slot, SyntaxNode][] => {
    const isObject = slots.some((slot) => slot.index === index && isGathered(slot));
    const slot = side === 'before' ? (slots[index] ?? { index }) : { index, isSpread: isObject };
    if (argument.kind === 'undefined') return [];
    if (!slot.isSpread || argument.kind !== 'object') return [[slot, argument]];
    return argument.named.map((entry) => slotEntry(entry, slot.index));
  });
  labelled.sort(([left], [right]) => labelSlot(left).localeCompare(labelSlot(right), 'en'));
  // A shorthand gives its key and its value, so every other value gets its key too.
  return labelled.flatMap(([slot, value]) =>
    value.kind.startsWith('shorthand') ? [labelSlot(slot), value] : [labelSlot(slot), slot.key ?? '', value],
  );
}

function slotEntry(entry: SyntaxNode, index: number): [Slot, SyntaxNode] {
  const value = entry.named.at(-1) ?? entry;
  if (entry.kind === 'spread_element') return [{ index, isSpread: true }, value];
  return [
    { index, key: readKey(entry.named[0] ?? entry) },
    entry.kind === 'method_definition' ? entry : value,
  ];
}
