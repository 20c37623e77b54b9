import { isMember, namesOf } from '../tree/kinds';
import type { Source, SyntaxNode } from '../tree/node';

/** The names that other files can import. In Python that is all that stands at the top. */
export function exportsOf({ root, path }: Source): string[] {
  const isPython = /\.pyi?$/.test(path);
  return root.named.flatMap((statement) => {
    if (statement.kind === 'export_statement') return statement.named.flatMap(namesDeclaredBy);
    if (isPython) return namesDeclaredBy(statement);
    return statement.kind === 'expression_statement' ? commonJsNamesOf(statement.named[0]) : [];
  });
}

function namesDeclaredBy(node: SyntaxNode): string[] {
  if (node.kind === 'export_clause') return node.named.flatMap((one) => one.named.at(-1)?.text ?? []);
  if (
    /^(lexical_|variable_|ambient_)declaration$|^decorated_definition$|^expression_statement$/.test(node.kind)
  )
    return node.named.flatMap(namesDeclaredBy);
  if (/import/.test(node.kind)) return [];
  const name = node.field('name') ?? (node.kind === 'assignment' ? node.named[0] : undefined);
  return name?.children.length === 0 ? [name.text] : [];
}

function commonJsNamesOf(assignment: SyntaxNode | undefined): string[] {
  const [target, value] = assignment?.kind === 'assignment_expression' ? assignment.named : [];
  const path = target && isMember(target) ? namesOf(target).join('.') : '';
  if (path !== 'module.exports') return /^(?:module\.)?exports\.([^.]+)$/.exec(path)?.slice(1) ?? [];
  return value?.kind === 'object' ? value.named.map((entry) => (entry.named[0] ?? entry).text) : [];
}
