// The coarse kinds that a hole of a pattern can ask for. The same edit is seldom right for two of them.
import { isFunction, isStatement, KINDS } from './kinds';
import type { SyntaxNode } from './node';

const ROLES = [
  ['string', /^string$/],
  ['template', /^template_string$/],
  ['number', /^(number|integer|float)$/],
  ['regex', /^regex$/],
  ['constant', /^(true|false|null|undefined|none)$/],
  ['object', /^(object|dictionary)$/],
  ['array', /^(array|list|tuple|set)$/],
  ['spread', /^(spread_element|list_splat|dictionary_splat)$/],
  ['type', /(^|_)type$|^(nested_)?type_identifier$|^type_query$/],
  [
    'expression',
    /_expression$|identifier$|_operator$|_comprehension$|^(this|super|class|call|attribute|subscript|await|type_assertion|jsx_\w*element)$/,
  ],
] as const;

type Role = (typeof ROLES)[number][0] | 'function' | 'concatenation' | 'statement' | 'block' | 'part';

export function roleOf(node: SyntaxNode): Role {
  if (KINDS.block.includes(node.kind)) return 'block';
  if (isStatement(node)) return 'statement';
  if (isFunction(node)) return node.kind === 'method_definition' ? 'part' : 'function';
  if (/^unary/.test(node.kind) && /^-\s*[\d.]+$/.test(node.text)) return 'number';
  if (node.kind === 'member_expression' && node.text.endsWith('.length')) return 'number';
  if (isConcatenation(node)) return 'concatenation';
  return ROLES.find(([, kinds]) => kinds.test(node.kind))?.[0] ?? 'part';
}

export function isValue(role: string): boolean {
  return !['statement', 'block', 'part', 'type', 'spread'].includes(role);
}

/** A sum with a string among its terms. */
function isConcatenation(node: SyntaxNode): boolean {
  if (!/^binary/.test(node.kind) || node.children[1]?.text !== '+') return false;
  return node.named.some((term) => KINDS.string.includes(term.kind) || isConcatenation(term));
}
