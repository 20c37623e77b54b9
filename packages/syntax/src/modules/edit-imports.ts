import { lineEndingOf, withoutBom } from '#disk';
import type { Span } from '../rewrite/match';
import type { Rewrite } from '../rewrite/splice';
import type { Source, SyntaxNode } from '../tree/node';
import { familyOf } from '../tree/parse';
import { findEndOfHeader, findStartWithDirectives } from './header';
import { importsOf } from './imports';
import { listRemovals } from './specifier-lists';

export interface WantedImport {
  from: string;
  local: string;
  /** A name, `default`, or `*` for the whole module. */
  imported: string;
  isType?: boolean;
}

const insertAt = (at: number, text: string): Rewrite => ({ start: at, end: at, pieces: [text] });

/** Gives nothing if the file imports that name already, unless that import is about to go. */
export function addImport(
  source: Source,
  wanted: WantedImport,
  { isMove = false } = {},
): Rewrite | undefined {
  const imports = importsOf(source).filter(
    ({ node }) => !node.ancestors.some(({ kind }) => /block/.test(kind)),
  );
  const isThere = imports.some(({ bindings }) => bindings.some(({ local }) => local === wanted.local));
  if (isThere && !isMove) return undefined;
  const { text, path } = source;
  const isPython = familyOf(path) === 'python';
  const isNamed = !['*', 'default'].includes(wanted.imported);
  const name = wanted.local === wanted.imported ? wanted.local : `${wanted.imported} as ${wanted.local}`;

  // A type goes where the file has its other types.
  const hasInlineTypes = imports.some(({ node }) => /[{,]\s*type\s+[\w$]/.test(node.text));
  const isApart = wanted.isType && !hasInlineTypes && imports.some(({ node }) => isOfTypes(node));
  const sibling = imports.find(
    ({ from, node }) =>
      from === wanted.from && node.text.startsWith('import ') && isOfTypes(node) === !!isApart,
  );
  const last = isNamed ? sibling?.node.findAll('import_specifier').at(-1) : undefined;
  const gap = last && (/\r?\n[ \t]*$/.exec(text.slice(sibling?.node.start, last.start))?.[0] ?? ' ');
  if (last) return insertAt(last.end, `,${gap}${wanted.isType && !isApart ? 'type ' : ''}${name}`);

  const ending = lineEndingOf(text);
  const line = isPython ? writePython(wanted, name) : writeJavaScript(wanted, name, source);
  const isHeading = ({ kind, text: own }: SyntaxNode) =>
    kind === 'hash_bang_line' || kind === 'future_import_statement' || /^[ru]?(['"])[^]*\1;?$/i.test(own);
  const firstCode = source.root.named.findIndex(
    (node) =>
      !isHeading(node) && !imports.some((one) => node.contains(one.node) && node.kind !== 'export_statement'),
  );
  const above = source.root.named.slice(0, firstCode < 0 ? undefined : firstCode).at(-1);
  if (!above) {
    const start = findEndOfHeader(source);
    const indent = /[ \t]*$/.exec(text.slice(0, start))?.[0] ?? '';
    return insertAt(start, line + ending + (/\n\r?\n/.test(text) ? ending : '') + indent);
  }
  const indent = /[ \t]*$/.exec(text.slice(0, above.start))?.[0] ?? '';
  const lineEnd = text.slice(above.end).search(/\r?\n|<\/script>|$/);
  return insertAt(above.end + lineEnd, ending + indent + line);
}

export function isOfTypes(statement: SyntaxNode): boolean {
  return statement.children[1]?.text === 'type';
}

function writePython({ from, imported, local }: WantedImport, name: string): string {
  if (imported !== '*') return `from ${from} import ${name}`;
  return from.split('.')[0] === local ? `import ${from}` : `import ${from} as ${local}`;
}

function writeJavaScript(
  { from, imported, local, isType }: WantedImport,
  name: string,
  { text, path, root }: Source,
): string {
  const quote = /(?:from |import |require\()(['"])/.exec(text)?.[1] ?? "'";
  const end = /;\s*$/m.test(text) || root.named.some((statement) => statement.text.endsWith(';')) ? ';' : '';
  const module = quote + from + quote;
  const isWhole = ['*', 'default'].includes(imported);
  const isModule = root.named.some(({ kind }) => /^(import|export)_statement$/.test(kind));
  const isCommonJs = !isModule && (path.endsWith('.cjs') || /\brequire\(|\bexports\b/.test(text));
  if (isCommonJs)
    return `const ${isWhole ? local : `{ ${name.replace(' as ', ': ')} }`} = require(${module})${end}`;
  const clause = isWhole ? `${imported === '*' ? '* as ' : ''}${local}` : `{ ${name} }`;
  return `import ${isType ? 'type ' : ''}${clause} from ${module}${end}`;
}

/** Takes out the import of a name, if nothing else in the file has that name, or if it is imported anew. */
export function dropImport(
  source: Source,
  name: string,
  { movedFrom }: { movedFrom?: string } = {},
): Rewrite | undefined {
  const countIn = ({ text }: { text: string }) =>
    text.split(/[^\w$]+/).filter((word) => word === name).length;
  const found = importsOf(source).find(
    ({ from, bindings }) => (movedFrom ?? from) === from && bindings.some(({ local }) => local === name),
  );
  const statement =
    found && [found.node, ...found.node.ancestors].find(({ parent }) => parent === source.root);
  if (!found || !statement || !onlyImports(statement, found.node)) return undefined;
  if (movedFrom === undefined && countIn(source) > countIn(statement)) return undefined;
  const span = found.bindings.length === 1 ? findLinesOf(statement) : findNameIn(statement, name);
  return span && { start: span.start, end: span.end, pieces: [] };
}

/** False for a function, a `try` or a list of declarations that holds an import among other things. */
function onlyImports(statement: SyntaxNode, load: SyntaxNode): boolean {
  const declarator = load.ancestors.find(({ kind }) => kind === 'variable_declarator');
  return statement === load || (declarator?.parent === statement && statement.named.length === 1);
}

/** With its directives, the comment after it, and the blank line below if it was a paragraph of its own. */
export function findLinesOf(statement: SyntaxNode): Span {
  const { text } = statement.source;
  const { end } = statement;
  const start = findStartWithDirectives(statement);
  const above = text.slice(0, start);
  const indent = /(?<=\n)[ \t]*$/.exec(above)?.[0] ?? '';
  const opensParagraph = /(^|\n\r?\n[ \t]*|<script.*>\r?\n[ \t]*)$/.test(withoutBom(above));
  const rest = opensParagraph ? /^[ \t]*((\/\/|#).*)?(\r?\n)+/ : /^[ \t]*((\/\/|#).*)?\r?\n/;
  return { start: start - indent.length, end: end + (rest.exec(text.slice(end))?.[0].length ?? 0) };
}

/** The last name between braces takes them along. */
function findNameIn(statement: SyntaxNode, name: string): Span | undefined {
  const kinds = [
    'import_specifier',
    'shorthand_property_identifier_pattern',
    'pair_pattern',
    'dotted_name',
    'aliased_import',
  ];
  const whole = statement.findAll('import_clause').flatMap(({ named }) => named);
  const entry = [
    ...statement.findAll(...kinds),
    ...whole.filter(({ kind }) => kind !== 'named_imports'),
  ].find((node) => (node.named.at(-1) ?? node).text === name && node !== statement.field('module_name'));
  const leaving = entry?.parent?.named.length === 1 ? entry.parent : entry;
  return listRemovals(leaving?.parent?.named ?? [], (node) => node === leaving).at(0);
}
