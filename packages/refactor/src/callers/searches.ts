// The words that a use of a changed symbol must have, and the names in a file that are worth asking the compiler about.
import { posix } from 'node:path';
import { findWords, importsOf, isVariable, type Source, stringOf, type SyntaxNode } from '#syntax';
import type { Refactoring } from '../model/change';
import { findAccess, isMock, isPropertyParameter } from '../code/nodes';
import { EXTENSION } from '../modules/packages';
import { listNamedWays } from '../modules/specifiers';
import type { Workspace } from '../model/workspace';

export interface Search {
  change: Refactoring;
  /** The symbol's own name, or one that a re-export gives it. */
  name: string;
  /** A file that uses it has one of these. A default export has no name, so these are then its module's. */
  texts: string[];
}

export function createSearch(
  change: Refactoring,
  name: string,
  exporter: string,
  workspace: Workspace,
): Search {
  if (change.type !== 'file' && (name !== 'default' || change.type === 'member'))
    return { change, name, texts: [name] };
  const stem = exporter.replace(EXTENSION, '');
  const isIndex = stem.endsWith('/index');
  const named = listNamedWays(exporter, exporter, workspace).map(({ specifier }) => specifier);
  const toIndex = isIndex ? [posix.basename(posix.dirname(stem)), ".'", '."', "./'", './"'] : [];
  return { change, name, texts: [posix.basename(stem), ...toIndex, ...named] };
}

export function listCandidates(
  { change, name, texts }: Search,
  source: Source,
  mayUse: boolean,
): SyntaxNode[] {
  if (!texts.some((text) => source.text.includes(text))) return [];
  if (change.type === 'member') return mayUse ? findWords(source, name).filter(mayBeKey) : [];
  if (change.type === 'export' && name !== 'default') {
    // A default import that has the same name is another export.
    const words = findWords(source, name).filter(({ parent }) => parent?.kind !== 'import_clause');
    return words.filter(
      (node) => isTakenFromModule(node) || (mayUse && (isReadFromObject(node) || isMocked(node))),
    );
  }

  const specifiers = importsOf(source).flatMap(({ node }) => findSpecifier(node) ?? []);
  const likely = specifiers.filter((specifier) => texts.some((text) => specifier.text.includes(text)));
  if (change.type === 'file' || likely.length === 0) return likely;
  const clauses = likely.flatMap(
    ({ parent }) => parent?.named.filter(({ kind }) => kind === 'import_clause') ?? [],
  );
  return [
    ...clauses.flatMap(({ named }) => named.filter(({ kind }) => kind === 'identifier')),
    ...findWords(source, name).filter((node) => isTakenFromModule(node) || isReadFromObject(node)),
  ];
}

/** Of an import, a re-export or a call that loads a module. */
export function findSpecifier(loader: SyntaxNode): SyntaxNode | undefined {
  const specifier = loader.field('source') ?? loader.findAll('string')[0];
  return stringOf(specifier) === undefined ? undefined : specifier;
}

export function isTakenFromModule(node: SyntaxNode): boolean {
  const { parent } = node;
  if (parent?.kind === 'import_clause') return true;
  if (parent?.children.find(({ kind }) => kind !== 'type') !== node) return false;
  const isReExport = parent.kind === 'export_specifier' && parent.parent?.parent?.field('source');
  return parent.kind === 'import_specifier' || !!isReExport;
}

/** A key of a module's stand-in, or the name that a test spies on. */
export function isMocked(node: SyntaxNode): boolean {
  const isKey = node.kind === 'string_fragment' || node.parent?.field('key') === node;
  return isKey && node.ancestors.some(isMock);
}

function isReadFromObject(node: SyntaxNode): boolean {
  const isPatternKey = node.parent?.kind === 'pair_pattern' && node.parent.field('key') === node;
  return findAccess(node) !== node || isPatternKey || node.kind === 'shorthand_property_identifier_pattern';
}

function mayBeKey(node: SyntaxNode): boolean {
  if (node.parent?.kind.endsWith('_parameter')) return isPropertyParameter(node.parent);
  if (node.kind === 'string_fragment') return node.parent?.kind === 'string';
  const isName = /identifier/.test(node.kind) && !/_specifier$/.test(node.parent?.kind ?? '');
  return isName && (node.kind.startsWith('shorthand') || !isVariable(node));
}
