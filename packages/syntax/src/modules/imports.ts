import { argumentsOf, isCall, isMember, KINDS, namesOf, stringOf } from '../tree/kinds';
import type { Source, SyntaxNode } from '../tree/node';

/** One place where a file names another module. */
export interface Import {
  /** As it is written: `./cart.js`, or in Python `..rules`. */
  from: string;
  /** `imported` is `*` for the whole module, and `default` for its default export. */
  bindings: { local: string; imported: string }[];
  node: SyntaxNode;
}

const LOADERS = ['require', 'require.resolve', 'import', 'URL'];
const importsBySource = new WeakMap<Source, Import[]>();

/** Static and dynamic imports, re-exports, `require` and `new URL`. A computed name is left out. */
export function importsOf(source: Source): Import[] {
  const imports = importsBySource.get(source) ?? readImports(source);
  importsBySource.set(source, imports);
  return [...imports];
}

function readImports({ root, path, text }: Source): Import[] {
  if (/\.pyi?$/.test(path))
    return root.findAll('import_statement', 'import_from_statement').flatMap(readPython);
  const mayLoad = /\b(require|import\s*\(|URL)/.test(text);
  const nodes = root.findAll('import_statement', 'export_statement', ...(mayLoad ? KINDS.call : []));
  return nodes.flatMap((node) => (isCall(node) ? readLoad(node) : readDeclaration(node)));
}

function readDeclaration(node: SyntaxNode): Import[] {
  const [required] = node.kind === 'import_statement' ? node.findAll('import_require_clause') : [];
  const from = stringOf((required ?? node).field('source'));
  if (from === undefined) return [];
  const clause = required ?? node.named.find(({ kind }) => kind === 'import_clause');
  const bindings = (clause?.named ?? []).flatMap((part) => {
    if (part.kind === 'identifier') return { local: part.text, imported: required ? '*' : 'default' };
    if (part.kind === 'namespace_import') return { local: part.named[0]?.text ?? '', imported: '*' };
    return part.kind === 'named_imports' ? part.named.map(readPair) : [];
  });
  return [{ from, bindings, node }];
}

function readLoad(node: SyntaxNode): Import[] {
  if (!/^(require|import|new URL)\b/.test(node.source.text.slice(node.start, node.start + 8))) return [];
  const callee = node.named[0];
  const from = stringOf(argumentsOf(node)[0]);
  const isLoader =
    callee &&
    !isCall(callee) &&
    LOADERS.includes(callee.kind === 'import' ? 'import' : namesOf(callee).join('.'));
  if (!isLoader || from === undefined || from.includes('${')) return [];

  const holder = node.ancestors.find((up) => !isMember(up) && up.kind !== 'await_expression');
  const target = holder?.kind === 'variable_declarator' ? holder.named[0] : undefined;
  const member = node.parent && isMember(node.parent) ? node.parent.named.at(-1)?.text : undefined;
  if (target?.kind === 'identifier')
    return [{ from, bindings: [{ local: target.text, imported: member ?? '*' }], node }];
  return [{ from, bindings: target?.kind === 'object_pattern' ? target.named.map(readPair) : [], node }];
}

/** `a`, `a as b` or `a: b`. */
function readPair(node: SyntaxNode): Import['bindings'][number] {
  const isPair = /specifier|pair_pattern|aliased_import/.test(node.kind);
  const [first = node, second = first] = isPair ? node.named : [];
  return { local: withoutDefault(second).text, imported: withoutDefault(first).text };
}

function withoutDefault(node: SyntaxNode): SyntaxNode {
  return (node.kind.endsWith('assignment_pattern') && node.field('left')) || node;
}

function readPython(node: SyntaxNode): Import[] {
  const parts = node.named.filter(({ kind }) => kind !== 'line_continuation');
  if (node.kind === 'import_from_statement') {
    const [module, ...names] = parts;
    return module ? [{ from: module.text, bindings: names.map(readPair), node }] : [];
  }
  return parts.map(readPair).map(({ local, imported }) => ({
    from: imported,
    bindings: [{ local: local.replace(/\..*/, ''), imported: '*' }],
    node,
  }));
}
