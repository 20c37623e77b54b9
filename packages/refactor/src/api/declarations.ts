// What a file declares, by its syntax.
import { keyOf, type Source, stringOf, type SyntaxNode } from '#syntax';
import type { Declared } from '../model/change';
import { hasKeyword, readKey } from '../code/nodes';

const MOST_LINES = 14;
const LONGEST_LINE = 200;
const TYPE = /^(interface|type_alias)_declaration$/;
const NAMED = /_declaration$|^(function_signature|internal_module)$/;

export interface Declaration {
  source: Source;
  /** Within its file. A default export that has no name is `default`, and a re-export has the name that it gives. */
  name: string;
  exportedAs: string[];
  /** A `field` holds what its users put in it. A `constant` is a member of an enum or of a constant object. */
  kind: 'value' | 'type' | 're-export' | 'field' | 'method' | 'constant';
  /** Overloads, accessors and merged declarations are several. */
  nodes: SyntaxNode[];
  starts: number[];
  owner?: Declaration;
  /** Those that stand beside it, in their order and with itself. */
  peers: Declaration[];
}

export type Entry = Pick<Declaration, 'name' | 'kind'> & {
  node: SyntaxNode;
  start: number;
  exportedAs?: string;
};

export function listDeclarations(source: Source): Declaration[] {
  const declarations = mergeEntries(source.root.named.flatMap(readStatement), source);
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  for (const { local, exported } of source.root.named.flatMap(readLocalExports))
    byName.get(local)?.exportedAs.push(exported);
  return declarations;
}

export function mergeEntries(entries: Entry[], source: Source, owner?: Declaration): Declaration[] {
  const peers: Declaration[] = [];
  const byName = new Map<string, Declaration>();
  for (const { name, kind, node, start, exportedAs } of entries) {
    const known = byName.get(name);
    const declaration = known ?? { source, name, kind, exportedAs: [], nodes: [], starts: [], owner, peers };
    if (!known) peers.push(declaration);
    byName.set(name, declaration);
    declaration.nodes.push(node);
    declaration.starts.push(start);
    if (kind === 'value') declaration.kind = kind;
    if (exportedAs && !declaration.exportedAs.includes(exportedAs)) declaration.exportedAs.push(exportedAs);
  }
  return peers;
}

export function readStatement(statement: SyntaxNode): Entry[] {
  if (statement.kind !== 'export_statement') return readDeclared(statement);
  if (statement.field('source'))
    return statement.findAll('export_specifier').map((node) => {
      const given = node.named.at(-1) ?? node;
      const name = readKey(given) ?? given.text;
      return { name, exportedAs: name, kind: 're-export', node, start: given.start };
    });

  const isDefault = hasKeyword(statement, 'default');
  const declaration = statement.field('declaration');
  const entries = declaration ? readDeclared(declaration) : [];
  const value = statement.field('value');
  if (!value || value.kind === 'identifier')
    return entries.map((entry) => ({ ...entry, exportedAs: isDefault ? 'default' : entry.name }));
  return [{ name: 'default', exportedAs: 'default', kind: 'value', node: value, start: statement.start }];
}

/** Its code without its name. That of a re-export is the name that it takes. */
export function listCode({ nodes, kind }: Declaration): SyntaxNode[] {
  return nodes.flatMap((node) => {
    if (kind === 're-export') return node.named.slice(0, 1);
    if (
      node.kind === 'shorthand_property_identifier' ||
      /^arrow_|^(object|array)$|(?<!function)_expression$/.test(node.kind)
    )
      return [node];
    const name = findName(node);
    const isName = (child: SyntaxNode) => child === name || child.kind === '=';
    return node.children.length > 0 || kind !== 'value'
      ? node.children.filter((child) => !isName(child))
      : [node];
  });
}

export function findName(node: SyntaxNode): SyntaxNode | undefined {
  if (node.children.length === 0) return node;
  return node.field('name') ?? node.field('key') ?? node.field('property') ?? node.field('pattern');
}

/** The module that a re-export takes its name from. */
export function readReExportedModule({ nodes }: Declaration): string | undefined {
  return stringOf(nodes[0]?.parent?.parent?.field('source'));
}

export function hasSameText(before: Declaration, after: Declaration): boolean {
  const print = ({ nodes }: Declaration) => nodes.map(({ text }) => text).join();
  if (print(before) === print(after)) return true;
  // In a template or a regular expression, a space is no layout.
  const printLiterals = ({ nodes }: Declaration) =>
    nodes
      .flatMap((node) => node.findAll('string_fragment', 'regex_pattern'))
      .map(({ text }) => text.replaceAll('\r\n', '\n'))
      .join();
  return keyOf(print(before)) === keyOf(print(after)) && printLiterals(before) === printLiterals(after);
}

export function findTopOwner(declaration: Declaration): Declaration {
  return declaration.owner ? findTopOwner(declaration.owner) : declaration;
}

export function toDeclared(declaration: Declaration, name = declaration.name): Declared {
  const { source, nodes, starts, owner, peers } = declaration;
  const lines = nodes.flatMap((node) => quoteNode(node).split(/\r?\n/));
  const shown = [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ['...'] : [])];
  return {
    path: source.path,
    name,
    owner: owner && findTopOwner(owner).name,
    siblings: owner && peers.map((peer) => peer.name),
    starts,
    text: shown.map((line) => line.slice(0, LONGEST_LINE)).join('\n'),
  };
}

/** The comment that stands just above a declaration or a statement. */
export function readComment(node: SyntaxNode): string {
  const { text } = node.source;
  const above = text.slice(Math.max(0, node.start - 2000), node.start);
  return (
    /\/\*\*(?:(?!\*\/)[^])*\*\/(?=\s*(?:(?:export|declare|default|const|let|var|type|\{)\s*)*$)/.exec(
      above,
    )?.[0] ?? ''
  );
}

/**
 * A comment of one line may well give a unit. Of an installed package's comments only a deprecation is kept, as the
 * rest is long and says nothing of a change.
 */
function quoteNode(node: SyntaxNode): string {
  const { text, path } = node.source;
  const indent = /[ \t]*$/.exec(text.slice(Math.max(0, node.start - 80), node.start))?.[0] ?? '';
  const code = node.text.replaceAll(`\n${indent.length > 1 ? indent : ''}`, '\n');
  const comment = readComment(node).replace(/\s*\n\s*(\*(?!\/) ?)?/g, ' ');
  if (!path.includes('node_modules/')) return comment ? `${comment}\n${code}` : code;
  const deprecation = /@deprecated\b.*?(?= @(?!link)[a-z]+ |\s*\*\/$)/.exec(comment)?.[0];
  const bare = code.replace(/^[ \t]*(\/\/.*|\/\*(?:(?!\*\/|@deprecated)[^])*\*\/)?\r?\n/gm, '');
  return deprecation ? `/** ${deprecation} */\n${bare}` : bare;
}

function readDeclared(node: SyntaxNode): Entry[] {
  if (/^(lexical_|variable_|ambient_)declaration$|^expression_statement$/.test(node.kind))
    return node.named.flatMap(readDeclared);
  const name = node.kind === 'variable_declarator' || NAMED.test(node.kind) ? node.field('name') : undefined;
  if (!name || name.children.length > 0) return [];
  return [{ name: name.text, kind: TYPE.test(node.kind) ? 'type' : 'value', node, start: name.start }];
}

function readLocalExports(statement: SyntaxNode): { local: string; exported: string }[] {
  if (statement.kind !== 'export_statement' || statement.field('source')) return [];
  const value = statement.field('value');
  if (value?.kind === 'identifier') return [{ local: value.text, exported: 'default' }];
  const specifiers = statement.named.find(({ kind }) => kind === 'export_clause')?.named ?? [];
  return specifiers.map(({ named, text }) => ({
    local: named[0]?.text ?? text,
    exported: readKey(named.at(-1)) ?? text,
  }));
}
