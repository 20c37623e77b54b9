// The syntax by which code tells the type checker something that it cannot prove.
import { namesOf, type Source, stringOf, type SyntaxNode } from '#syntax';
import { doubt, type Escape, escape, LAUNDERS, type Way, WAYS } from './escapes-in-text';

const ASSET = /\*.*\.\w+|\?|^virtual:/;
const JAVASCRIPT = /\.[cm]?jsx?$/;
const ON_TRUST = doubt('declares something that the compiler must take on trust');

const READERS: Record<string, (node: SyntaxNode) => Way | undefined> = {
  predefined_type: ({ text }) => (text === 'any' ? WAYS.any : undefined),
  type: ({ text }) => (text === 'Any' ? WAYS.any : undefined),
  type_identifier: ({ text }) => (text === 'Function' ? WAYS.cast : undefined),
  non_null_expression: () => WAYS.nonNull,
  public_field_definition: readDeclarator,
  variable_declarator: readDeclarator,
  index_signature: () => doubt('lets a type have any property'),
  interface_declaration: readInterface,
  ambient_declaration: readAmbient,
  as_expression: (node) => readCast(node, node.children.at(-1)?.text),
  type_assertion: (node) => readCast(node, node.named[0]?.text.slice(1, -1)),
  call: (node) => (/^(typing\.)?cast$/.test(namesOf(node).join('.')) ? WAYS.cast : undefined),
  call_expression: readCall,
  new_expression: readCall,
};

export function listEscapesInTree({ root }: Source): Escape[] {
  return root.findAll(...Object.keys(READERS)).flatMap((node) => {
    const way = READERS[node.kind]?.(node);
    // What makes a cast stands at its end, which may be many lines down.
    const isAtEnd = /^(as|non_null)_expression$/.test(node.kind);
    return way ? { ...way, line: isAtEnd ? (node.children[1] ?? node).line : node.line } : [];
  });
}

function readDeclarator({ children }: SyntaxNode): Way | undefined {
  if (children.some(({ kind }) => kind === 'declare')) return ON_TRUST;
  return children.some(({ kind }) => kind === '!') ? WAYS.nonNull : undefined;
}

function readCast({ parent }: SyntaxNode, type: string | undefined): Way | undefined {
  if (type === 'const' || type === 'any') return undefined;
  if (type === 'never') return WAYS.forced;
  if (type !== 'unknown') return WAYS.cast;
  return /as_expression|parenthesized|type_assertion/.test(String(parent?.kind)) ? WAYS.forced : undefined;
}

function readCall({ source, start }: SyntaxNode): Way | undefined {
  if (JAVASCRIPT.test(source.path)) return undefined;
  const head = source.text.slice(start, start + 40);
  return LAUNDERS.exec(head)?.index === 0 || /^require\(['"][.@]/.test(head) ? WAYS.laundered : undefined;
}

/** An interface merges with a class or an interface of its name. In a file with no import or export, that may be a global one. */
function readInterface(node: SyntaxNode): Way | undefined {
  const { parent, source } = node;
  const name = node.field('name')?.text;
  const block = parent?.kind === 'export_statement' ? parent.parent : parent;
  const siblings = block?.named.map((statement) => statement.field('declaration') ?? statement) ?? [];
  const isNamesake = (sibling: SyntaxNode) =>
    sibling !== node &&
    /(class|interface)_declaration$/.test(sibling.kind) &&
    sibling.field('name')?.text === name;
  if (siblings.some(isNamesake)) return doubt('merges members into a type that does not have them');
  const isGlobal =
    parent === source.root && !parent.children.some(({ kind }) => /^(import|export)_statement$/.test(kind));
  return isGlobal ? ON_TRUST : undefined;
}

function readAmbient({ named: [declared] }: SyntaxNode): Way | undefined {
  const name = declared?.kind === 'module' ? stringOf(declared.named[0]) : undefined;
  if (name === undefined) return ON_TRUST;
  if (ASSET.test(name)) return undefined;
  return declared?.field('body')
    ? ON_TRUST
    : { ...escape('declares a module with no types'), subject: `"${name}"` };
}
