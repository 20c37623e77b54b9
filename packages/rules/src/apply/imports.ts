// The imports that go with a rule's edit. Each file gets one path for each name.
import { posix } from 'node:path';
import {
  addImport,
  dropImport,
  type Import,
  importsOf,
  type Rewrite,
  type Source,
  type WantedImport,
} from '#syntax';
import type { Doubt } from './doubt';
import type { Placed } from './write';

/** One edit of a file's imports, which is worked out on the text as it then is. */
export type ImportStep = (source: Source) => Rewrite | undefined;

export function doubtImports(placed: Placed): Doubt | undefined {
  if (placed.rule.imports.length === 0) return undefined;
  if (findMoved(placed)) return listMoveSteps(placed).length > 0 ? undefined : 'unknown-import';
  const { rule, match } = placed;
  const existing = importsOf(match.node.source);
  const isTaken = listWanted(placed).some((wanted) => {
    const paths = rule.imports
      .filter(({ local }) => local === wanted.local)
      .map((option) => spellPath(option, match.node.source));
    return existing.some(({ from, bindings }) =>
      bindings.some(
        ({ local, imported }) =>
          local === wanted.local && (imported !== wanted.imported || ![wanted.from, ...paths].includes(from)),
      ),
    );
  });
  return isTaken ? 'name-clash' : undefined;
}

export function listImportSteps(placed: Placed): ImportStep[] {
  if (findMoved(placed)) return listMoveSteps(placed);
  const additions = listWanted(placed).map(
    (wanted): ImportStep =>
      (source) =>
        addImport(source, wanted),
  );
  const removals = placed.rule.unimports.map(
    (name): ImportStep =>
      (source) =>
        dropImport(source, name),
  );
  return [...additions, ...removals];
}

export function isRelative(path: string): boolean {
  return /^\.\.?(\/|$)/.test(path);
}

function listWanted({ rule, match: { node } }: Placed): WantedImport[] {
  const names = new Set(rule.imports.map(({ local }) => local));
  return [...names].flatMap((name) => {
    const existing = importsOf(node.source).map(({ from }) => from);
    const options = rule.imports
      .filter(({ local }) => local === name)
      .map((option) => ({ ...option, from: spellPath(option, node.source) }));
    const [first] = options;
    return first
      ? {
          ...first,
          from:
            choosePath(
              options.map(({ from }) => from),
              existing,
            ) ?? first.from,
        }
      : [];
  });
}

/** The path that the file has for that module already, or else an alias, unless the module is near. */
function choosePath(options: string[], existing: string[]): string | undefined {
  const toStem = (path: string) => posix.basename(path).replace(/\.[cm]?[jt]sx?$/, '');
  const isOtherSpelling = (path: string) =>
    options.some((option) => isRelative(option) !== isRelative(path) && toStem(option) === toStem(path));
  return (
    existing.find((path) => options.includes(path)) ??
    existing.find(isOtherSpelling) ??
    options.find((path) => path.startsWith('./')) ??
    options.find((path) => !isRelative(path))
  );
}

function spellPath({ from }: WantedImport, { path }: Source): string {
  if (!from.startsWith('./')) return from;
  return posix.relative(`/${posix.dirname(path)}`, `/${from}`).replace(/^(?!\.\.)/, './');
}

/** A rule that matches an imported name, and only imports it, says that the name has moved to another module. */
function findMoved({ rule, match: { node } }: Placed): Import | undefined {
  if (rule.before !== rule.after || !node.parent?.kind.endsWith('port_specifier')) return undefined;
  return importsOf(node.source).find((found) => found.node.contains(node));
}

function listMoveSteps(placed: Placed): ImportStep[] {
  const { rule, match } = placed;
  const { source, parent: specifier, text: imported } = match.node;
  const origin = findMoved(placed);
  const target = rule.imports.find(({ from }) => origin && isRelative(from) === isRelative(origin.from));
  if (!origin || !target || !specifier) return [];
  const from = spellPath(target, source);
  const isExport = origin.node.kind === 'export_statement';
  const isAlone = specifier.parent?.named.length === 1 && origin.bindings.length <= 1;
  if (isAlone && (isExport || !importsOf(source).some((found) => found.from === from)))
    return [(current) => repoint(current, origin, from)];
  if (isExport) return [];
  const local = specifier.named.at(-1)?.text ?? imported;
  const isType = /^(import )?type\b/.test(specifier.text) || /^import type\b/.test(origin.node.text);
  return [
    (current) => addImport(current, { from, imported, local, isType }, { isMove: true }),
    (current) => dropImport(current, local, { movedFrom: origin.from }),
  ];
}

function repoint(source: Source, origin: Import, to: string): Rewrite | undefined {
  const path = importsOf(source)
    .find(({ node }) => node.text === origin.node.text)
    ?.node.field('source');
  return path && { start: path.start + 1, end: path.end - 1, pieces: [to] };
}
