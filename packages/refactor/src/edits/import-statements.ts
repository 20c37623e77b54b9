// Rewrites imports and re-exports. A name that goes to another module joins an import of that module if there is one.
import { groupBy } from '#disk';
import { findOrder, listRemovals, type Source, type Span, stringOf, type SyntaxNode } from '#syntax';
import type { Refactoring } from '../model/change';
import { hasKeyword } from '../code/nodes';
import { type Edit, insert, readLineBreak, replace, type Route } from './edit';
import { writeAlias } from './names';

export interface BindingChange {
  change: Refactoring;
  /** A specifier, a default import or a namespace import. */
  node: SyntaxNode;
  /** Absent if it is only taken out. */
  to?: Route & { local: string };
  /** The new import is added, and the old one stays too. */
  stays?: boolean;
}

interface Arrival {
  change: Refactoring;
  from: string;
  /** As it stands in its statement. */
  text: string;
  isDefault: boolean;
}

interface Statement {
  node: SyntaxNode;
  /** `import`, `import type`, `export` or `export type`. */
  keywords: string;
  from: string;
  changes: BindingChange[];
  /** Its default or namespace import, and its specifiers. */
  whole: SyntaxNode[];
  specifiers: SyntaxNode[];
  leaving: Set<SyntaxNode>;
}

/** `modules` has the specifiers that are being replaced anyway. */
export function editImports(
  source: Source,
  changes: BindingChange[],
  modules: ReadonlyMap<SyntaxNode, string>,
): Edit[] {
  const nodes = source.root.named.filter((node) => node.field('source'));
  const statements = changes.length > 0 ? nodes.map((node) => readStatement(node, changes, modules)) : [];
  return statements.flatMap((statement) => editStatement(statement, statements));
}

function readStatement(
  node: SyntaxNode,
  given: BindingChange[],
  modules: ReadonlyMap<SyntaxNode, string>,
): Statement {
  const specifier = node.field('source') ?? node;
  const from = modules.get(specifier) ?? stringOf(specifier) ?? '';
  const changes = given.filter((binding) => node.contains(binding.node));
  const clause = node.named.find(({ kind }) => kind === 'import_clause');
  const isInPlace = ({ node: binding, to }: BindingChange) =>
    to &&
    (to.from ?? from) === from &&
    (isDefaultImport(binding, to.name) ? binding.kind === 'identifier' : binding.kind.endsWith('_specifier'));
  return {
    node,
    keywords: `${node.children[0]?.text}${hasKeyword(node, 'type') ? ' type' : ''}`,
    from,
    changes,
    whole: clause?.named.filter(({ kind }) => kind !== 'named_imports') ?? [],
    specifiers: node.findAll('import_specifier', 'export_specifier'),
    leaving: new Set(
      changes.filter((binding) => !binding.stays && !isInPlace(binding)).map((binding) => binding.node),
    ),
  };
}

function isDefaultImport(binding: SyntaxNode, name: string): boolean {
  return name === 'default' && binding.kind !== 'export_specifier' && !hasKeyword(binding, 'type');
}

function editStatement(statement: Statement, statements: Statement[]): Edit[] {
  const { node, changes, leaving, whole, specifiers } = statement;
  const [first] = changes;
  if (!first) return [];
  const moving = changes.filter((binding) => binding.stays || leaving.has(binding.node));
  const arrivals = moving.flatMap((binding) => toArrival(binding, statement) ?? []);
  const merged = new Map(arrivals.map((arrival) => [arrival, merge(arrival, statement, statements)]));
  const alone = groupBy(
    arrivals.filter((arrival) => !merged.get(arrival)),
    ({ from }) => from,
  );

  const isEmptied = leaving.size === whole.length + specifiers.length;
  const [from = ''] = alone.keys();
  const movesWhole = isEmptied && alone.get(from)?.length === leaving.size && moving.length === leaving.size;
  const keepsForm = (binding: BindingChange) =>
    binding.node.kind !== 'namespace_import' &&
    (binding.node.kind === 'identifier') === toArrival(binding, statement)?.isDefault;
  if (movesWhole && moving.every(keepsForm))
    return [
      ...rewriteInPlace(moving, statement),
      replaceSpecifier(node.field('source') ?? node, from, first.change),
    ];

  const lineBreak = readLineBreak(node.source.text, node.start);
  const removals = isEmptied ? [node] : listLeavingSpans(statement);
  // The comments of a name that leaves stand above its new import.
  const comments = node
    .findAll('comment')
    .filter((comment) => removals.some(({ start, end }) => start <= comment.start && comment.end <= end));
  const added = [
    ...comments.map(({ text }) => text.trimEnd()),
    ...[...alone.values()].map((group) => writeStatement(group, statement)),
  ];
  const merges = [...merged.values()].flatMap((edit) => edit ?? []);
  if (isEmptied) {
    const lineEnd =
      added.length > 0
        ? ''
        : (/^\r?\n[ \t]*/.exec(node.source.text.slice(node.end, node.end + 80))?.[0] ?? '');
    return [
      ...merges,
      replace({ start: node.start, end: node.end + lineEnd.length }, first.change, added.join(lineBreak)),
    ];
  }
  const lineEnd = node.end + (/^[ \t]*\/\/.*/.exec(node.source.text.slice(node.end))?.[0].length ?? 0);
  return [
    ...merges,
    ...rewriteInPlace(
      changes.filter((binding) => !moving.includes(binding)),
      statement,
    ),
    ...removals.map((span) => replace(span, first.change)),
    ...added.map((text) => insert(lineEnd, first.change, lineBreak + text)),
  ];
}

/** Names that were sorted stay sorted, unless a comment stands among them. */
function rewriteInPlace(bindings: BindingChange[], statement: Statement): Edit[] {
  const { node, specifiers, leaving } = statement;
  const [first] = bindings;
  if (!first) return [];
  const texts = new Map(bindings.map((binding) => [binding.node, toArrival(binding, statement)?.text]));
  const staying = specifiers.filter((specifier) => texts.has(specifier) || !leaving.has(specifier));
  const written = staying.map((specifier) => texts.get(specifier) ?? specifier.text);
  const order = /\/[/*]/.test(node.text) ? undefined : findOrder(staying);
  return (order ? written.toSorted(order) : written).flatMap((text, index) => {
    const specifier = staying[index];
    const { change } = bindings.find((binding) => binding.node === specifier) ?? first;
    return specifier && specifier.text !== text ? replace(specifier, change, text) : [];
  });
}

export function replaceSpecifier(specifier: SyntaxNode, from: string, change: Refactoring): Edit {
  return replace({ start: specifier.start + 1, end: specifier.end - 1 }, change, from);
}

function toArrival({ change, node, to }: BindingChange, statement: Statement): Arrival | undefined {
  if (!to) return undefined;
  const isDefault = isDefaultImport(node, to.name);
  const text = isDefault
    ? to.local
    : `${hasKeyword(node, 'type') ? 'type ' : ''}${writeAlias(to.name, to.local)}`;
  return { change, from: to.from ?? statement.from, text, isDefault };
}

function merge(
  { change, from, text, isDefault }: Arrival,
  { keywords }: Statement,
  statements: Statement[],
): Edit | undefined {
  for (const target of statements.filter(
    (statement) => statement.from === from && statement.keywords === keywords,
  )) {
    const last = target.specifiers.findLast((specifier) => !target.leaving.has(specifier));
    if (!last?.parent) continue;
    if (isDefault && keywords === 'import' && target.whole.length === 0)
      return insert(last.parent.start, change, `${text}, `);
    if (isDefault) continue;
    const comma = `,${last.line > target.node.line ? readLineBreak(last.source.text, last.start) : ' '}`;
    const staying = target.specifiers.filter((specifier) => !target.leaving.has(specifier));
    const order = findOrder(staying);
    const next = order && staying.find((specifier) => order(text, specifier.text) < 0);
    return next ? insert(next.start, change, text, comma) : insert(last.end, change, comma, text);
  }
  return undefined;
}

function writeStatement(arrivals: [Arrival, ...Arrival[]], { node, keywords }: Statement): string {
  const listTexts = (isDefault: boolean) =>
    arrivals.filter((arrival) => arrival.isDefault === isDefault).map(({ text }) => text);
  const padding = /\{\S/.test(node.text) ? '' : ' ';
  const named = listTexts(false).length > 0 ? [`{${padding}${listTexts(false).join(', ')}${padding}}`] : [];
  const quote = node.field('source')?.text[0] ?? "'";
  const clause = [...listTexts(true), ...named].join(', ');
  return `${keywords} ${clause} from ${quote}${arrivals[0].from}${quote}${node.text.endsWith(';') ? ';' : ''}`;
}

/** The braces go when they are empty. */
function listLeavingSpans({ whole, specifiers, leaving }: Statement): Span[] {
  const braces = specifiers[0]?.parent;
  const isLeaving = (node: SyntaxNode) =>
    node === braces ? specifiers.every((specifier) => leaving.has(specifier)) : leaving.has(node);
  return [
    ...listRemovals([...whole, ...(braces ? [braces] : [])], isLeaving),
    ...listRemovals(specifiers, isLeaving),
  ];
}
