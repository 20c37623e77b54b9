import { resolve } from 'node:path';
import type { FileView } from '../files/view';
import type { Reference } from '../questions';
import type { Program } from './compiler';
import { findNodeAround } from './nodes';
import { findSymbol, listDeclaredNames } from './symbols';

/** Sorted by file and offset. */
export function findReferences(
  path: string,
  offset: number,
  program: Program,
  files: FileView,
): Reference[] | undefined {
  const source = program.getSourceFile(path);
  const position = offset - files.measureBom(path);
  const node = source && findNodeAround(source, { start: position, end: position + 1 });
  const symbol = node && findSymbol(node, program);
  if (!symbol) return undefined;

  const declaredNames = listDeclaredNames(symbol, program);
  const definitions = new Set(
    declaredNames.map((name) => `${resolve(name.getSourceFile().fileName)}:${name.getStart()}`),
  );
  // A search from an alias does not get to the other aliases, and one from a nameless declaration may find nothing.
  const found = [node, ...declaredNames.slice(0, 1)].flatMap((name) => program.listReferences(name));
  const byPlace = new Map(found.map((reference) => [`${reference.path}:${reference.start}`, reference]));
  const references = [...byPlace].map(([place, { path: file, start, end }]) => {
    const bom = files.measureBom(file);
    return { path: file, start: start + bom, end: end + bom, isDefinition: definitions.has(place) };
  });
  return references.sort(
    (left, right) => left.path.localeCompare(right.path, 'en') || left.start - right.start,
  );
}
