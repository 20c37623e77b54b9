import { isMember, isName, namesOf, stringOf } from '../tree/kinds';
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
  const name = node.field('name') ?? (/^(assignment|namespace_export)$/.test(node.kind) && node.named[0]);
  return name ? namesBoundBy(name) : [];
}

/** A name, or a pattern that takes a value apart. */
function namesBoundBy(target: SyntaxNode): string[] {
  if (isName(target)) return [target.text];
  if (!target.kind.includes('pattern')) return [];
  const inner = target.field('value') ?? target.field('left');
  return (inner ? [inner] : target.named).flatMap(namesBoundBy);
}

function commonJsNamesOf(assignment: SyntaxNode | undefined): string[] {
  const [target, value] = assignment?.kind === 'assignment_expression' ? assignment.named : [];
  const path = target && isMember(target) ? namesOf(target).join('.') : '';
  if (path !== 'module.exports') return /^(?:module\.)?exports\.([^.]+)$/.exec(path)?.slice(1) ?? [];
  const entries = value?.kind === 'object' ? value.named.filter(({ kind }) => kind !== 'spread_element') : [];
  return entries.map((entry) => entry.named[0] ?? entry).map((key) => stringOf(key) ?? key.text);
}
