// Writes the imports that an edit has added as the file writes its others, whoever has added them.
import { lineEndingOf } from '#disk';
import { applyRewrites } from '../rewrite/apply';
import { isComponent, parseCode } from '../tree/components';
import { stringOf } from '../tree/kinds';
import type { Source, SyntaxNode } from '../tree/node';
import { listVariables } from '../tree/scopes';
import { findLinesOf, isOfTypes } from './edit-imports';
import { findOrder, listRemovals } from './specifier-lists';

type Rewrites = Parameters<typeof applyRewrites>[1];
type Habit = (added: SyntaxNode, old: readonly SyntaxNode[], exists: Exists) => Rewrites;
/** Whether a path, from the importing file's folder, is a file. */
type Exists = (path: string) => boolean;

const getRank = (statement: SyntaxNode) => Number(isRelative(statement));
const getRankWithTypes = (statement: SyntaxNode) => Number(isOfTypes(statement)) * 2 + getRank(statement);
/** The orders that statements may stand in, the strictest first. */
const ORDERS = [
  { rank: getRankWithTypes, byName: true },
  { rank: getRank, byName: true },
  { rank: () => 0, byName: true },
  { rank: getRankWithTypes, byName: false },
  { rank: getRank, byName: false },
];

export function followImportHabits(before: Source, after: Source, exists: Exists): Source {
  const old = listStatements(before);
  const texts = new Set(old.map(({ text }) => text));
  let source = after;
  for (const habit of old.length > 0 ? [spellAlike, setTypesApart, joinTwin, sortNames, takePlace] : []) {
    // Each rewrite moves the others, so the statements take turns.
    for (let turn = listStatements(source).length; turn > 0; turn--) {
      const rewrites = listStatements(source)
        .filter(({ text }) => !texts.has(text))
        .map((added) => habit(added, old, exists))
        .find((found) => found.length > 0);
      if (!rewrites) break;
      source = parseCode(source.path, applyRewrites(source.text, rewrites)) ?? source;
    }
  }
  return source;
}

/** Its quotes, its semicolon, the spaces within its braces, and the extension of a relative path. */
const spellAlike: Habit = (added, old, exists) => {
  const module = added.field('source');
  if (!module) return [];
  const findHabit = (nodes: readonly SyntaxNode[], read: (node: SyntaxNode) => string | undefined) => {
    const [habit, rival] = new Set(nodes.flatMap((node) => read(node) ?? []));
    return rival === undefined ? habit : undefined;
  };
  const quote = findHabit(old, (node) => node.field('source')?.text[0]) ?? module.text.charAt(0);
  const ending = findHabit(old, ({ text }) => (text.endsWith(';') ? ';' : ''));
  const padding = findHabit(old, ({ text }) => /\{( ?)[\w$]/.exec(text)?.[1]);
  const extension = findHabit(old.filter(isRelative), (node) => /(\.js)?$/.exec(readModule(node))?.[0]);

  const stem = readModule(added).replace(/\.js$/, '');
  const isOfSource = isRelative(added) && ['.ts', '.tsx'].some((end) => exists(stem + end));
  // Without one, only a compiler may be able to tell that it is needed.
  const path = isOfSource && extension ? stem + extension : readModule(added);
  let text = added.text.replace(module.text, () =>
    path.includes(quote) ? module.text : quote + path + quote,
  );
  if (padding !== undefined)
    text = text.replace(/\{ *([^\n}]*[^\s}]) *\}/, (_, names) => `{${padding}${names}${padding}}`);
  const isLastOnLine = /^[ \t]*(\/\/.*)?(\r?\n(?!\s*[([`+/-])|$)/.test(added.source.text.slice(added.end));
  if (ending !== undefined && isLastOnLine) text = text.replace(/;?$/, ending);
  return text === added.text ? [] : [{ start: added.start, end: added.end, text }];
};

/** New types get an `import type`, in a file that has one and marks no type between braces. */
const setTypesApart: Habit = (added, old) => {
  const oldNames = old.flatMap(listNames);
  const hasOnlyNames = /^import\s*\{[^}]*\}\s*from\s*\S+$/.test(added.text);
  const isForEffect = old.some((node) => readModule(node) === readModule(added) && node.named.length === 1);
  const hasHabit = old.some(isOfTypes) && !oldNames.some(isMarkedAsType);
  if (!hasHabit || !hasOnlyNames || isForEffect || hasComment(added)) return [];
  const names = listNames(added);
  const isNew = (name: SyntaxNode) => !oldNames.some(({ text }) => text === name.text);
  const types = names.filter((name) => isMarkedAsType(name) || (isNew(name) && isOnlyUsedAsType(name)));
  if (types.length === 0) return [];

  const list = types.map(({ text }) => text.replace(/^type\s+/, '')).join(', ');
  const text = added.text.replace(
    /^import\s*\{( ?)[^}]*\}/,
    (_, padding) => `import type {${padding}${list}${padding}}`,
  );
  const { start, end, source } = added;
  if (types.length === names.length) return [{ start, end, text }];
  const indent = /[ \t]*$/.exec(source.text.slice(0, start))?.[0];
  const lineBreak = lineEndingOf(source.text);
  return [
    ...listRemovals(names, (name) => types.includes(name)).map((span) => ({ ...span, text: '' })),
    { start: end, end, text: lineBreak + indent + text },
  ];
};

/** A second import of a module joins the first, in a file that has one for each. */
const joinTwin: Habit = (added, old) => {
  const isTwin = (left: SyntaxNode, right: SyntaxNode) =>
    left !== right && readModule(left) === readModule(right) && isOfTypes(left) === isOfTypes(right);
  if (old.some((left) => old.some((right) => isTwin(left, right)))) return [];
  const names = listNames(added);
  const twin = listStatements(added.source).find((statement) => isTwin(statement, added));
  const last = twin && listNames(twin).at(-1);
  const hasOnlyNames = /^import\s+(type\s+)?\{/.test(added.text) && names.length > 0;
  if (!twin || !last || !hasOnlyNames || hasComment(added)) return [];
  const gap = /\r?\n[ \t]*$/.exec(added.source.text.slice(twin.start, last.start))?.[0] ?? ' ';
  return [
    { start: last.end, end: last.end, text: names.map(({ text }) => `,${gap}${text}`).join('') },
    { ...findLinesOf(added), text: '' },
  ];
};

const sortNames: Habit = (added, old) => {
  const former = old.find(
    (statement) => readModule(statement) === readModule(added) && isOfTypes(statement) === isOfTypes(added),
  );
  const lists = (former && listNames(former).length > 1 ? [former] : old)
    .map(listNames)
    .filter(({ length }) => length > 1);
  const order = lists.every(findOrder) ? findOrder(lists[0] ?? []) : undefined;
  const names = listNames(added);
  if (!order || findOrder(names) || hasComment(added)) return [];
  const sorted = names.map(({ text }) => text).sort(order);
  return names.flatMap(({ start, end, text }, index) =>
    sorted[index] === text ? [] : { start, end, text: String(sorted[index]) },
  );
};

/** An import for its effect, or any other statement, may have to come first, so no import moves past one. */
const takePlace: Habit = (added, old) => {
  const statements = listStatements(added.source);
  const modules = new Set(old.map(readModule));
  const others = statements.filter((statement) => modules.has(readModule(statement)));
  const top = added.source.root.named;
  const between = top.slice(top.indexOf(statements[0] ?? added), top.indexOf(statements.at(-1) ?? added) + 1);
  const isFree = between.every((node) => node.named[0]?.kind === 'import_clause');
  if (
    others.includes(added) ||
    others.length < 2 ||
    statements.length <= old.length ||
    !isFree ||
    hasComment(added)
  )
    return [];

  for (const { rank, byName } of ORDERS) {
    const compare = (left: SyntaxNode, right: SyntaxNode) =>
      rank(left) - rank(right) || (byName ? readModule(left).localeCompare(readModule(right), 'en') : 0);
    const isSorted = (nodes: SyntaxNode[]) =>
      nodes.toSorted(compare).every((node, index) => node === nodes[index]);
    if (!isSorted(others) || (rank === getRankWithTypes && !others.some(isOfTypes))) continue;
    if (isSorted(statements.filter((node) => node === added || others.includes(node)))) return [];
    const previous = others.findLast((node) => compare(node, added) <= 0);
    const next = others.find((node) => compare(node, added) > 0);
    const goesBeforeNext =
      next && (!previous || (rank(previous) !== rank(added) && rank(next) === rank(added)));
    const neighbour = goesBeforeNext ? next : previous;
    if (!neighbour || hasComment(neighbour)) return [];
    const { text } = added.source;
    const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(0, statements.at(-1)?.start))?.[0] ?? '\n';
    const offset = goesBeforeNext ? neighbour.start : neighbour.end;
    return [
      { start: offset, end: offset, text: goesBeforeNext ? added.text + lineBreak : lineBreak + added.text },
      { ...findLinesOf(added), text: '' },
    ];
  }
  return [];
};

function listStatements({ root }: Source): SyntaxNode[] {
  return root.named.filter((node) => node.kind === 'import_statement' && node.field('source'));
}

function listNames(statement: SyntaxNode): SyntaxNode[] {
  return statement.findAll('import_specifier');
}

function isMarkedAsType({ children: [first] }: SyntaxNode): boolean {
  return first?.kind === 'type';
}

/** A template may use it as a value, and so may the metadata that is emitted for a decorator. */
function isOnlyUsedAsType({ source, named }: SyntaxNode): boolean {
  if (isComponent(source.path) || source.root.findAll('decorator').length > 0) return false;
  const local = named.at(-1);
  const uses = local ? listVariables(source, local.text).filter((use) => use !== local) : [];
  return uses.length > 0 && uses.every(({ kind }) => kind === 'type_identifier');
}

function readModule(statement: SyntaxNode): string {
  return stringOf(statement.field('source')) ?? '';
}

function isRelative(statement: SyntaxNode): boolean {
  return readModule(statement).startsWith('.');
}

/** Within it, after it, or on the line above. */
function hasComment({ source: { text }, start, end }: SyntaxNode): boolean {
  const lineAbove = text.lastIndexOf('\n', text.lastIndexOf('\n', start) - 1) + 1;
  const lineEnd = end + text.slice(end).search(/\n|$/);
  return /(^|\s)\/[/*]|\*\//.test(text.slice(lineAbove, lineEnd));
}
