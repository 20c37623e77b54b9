// Where a local name holds. It knows parameters and block declarations, which is enough to rename one.
import { isFunction } from './kinds';
import type { SyntaxNode } from './node';

const IN_PARAMETERS = /^(formal_parameters|parameters|(required|optional|typed|default)_parameter)$/;

/** The function, clause or block for which a name is declared here. A use, or a name of the whole file, has none. */
export function scopeOfBinding(name: SyntaxNode): SyntaxNode | undefined {
  const { parent } = name;
  if (!parent || name.kind !== 'identifier') return undefined;
  if (parent.field('parameter') === name) return parent;
  const isFirst = parent.named[0] === name;
  if (IN_PARAMETERS.test(parent.kind) && (isFirst || parent.kind.endsWith('s')))
    return name.ancestors.find(isFunction);
  if (parent.kind !== 'variable_declarator' || !isFirst) return undefined;
  const isHoisted = parent.parent?.kind === 'variable_declaration';
  return name.ancestors.find((node) =>
    isHoisted ? isFunction(node) : /^(statement_block|for_statement)$/.test(node.kind),
  );
}

/** The innermost scope that declares a name and holds this use of it, looking no further than `outer`. */
export function scopeOfUse(use: SyntaxNode, outer: SyntaxNode): SyntaxNode | undefined {
  const scopes = outer
    .findAll('identifier')
    .flatMap((name) => (name.text === use.text && scopeOfBinding(name)) || []);
  return use.ancestors.find((node) => node === outer || scopes.includes(node));
}
