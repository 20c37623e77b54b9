// What a name stands for.
import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import type { FileView } from '../files/view';
import type { Meaning, NameRequest, Place } from '../questions';
import type { Program } from './compiler';
import { findKeyedProperties, hasNeighbour, listInheritedProperties } from './keys';
import { findNodeAround } from './nodes';
import { findSignatures } from './signatures';
import { findNamed } from './symbols';

type Declaration = TypeScript.NamedDeclaration;

export function resolveNames(
  path: string,
  names: NameRequest[],
  program: Program,
  files: FileView,
): Meaning[] | undefined {
  const source = program.getSourceFile(path);
  if (!source) return undefined;
  const bom = files.measureBom(path);
  const locate = (declaration: Declaration): Place => {
    const file = declaration.getSourceFile();
    const declaringPath = resolve(file.fileName);
    if (declaration.kind === file.kind) return { path: declaringPath };
    const start = (declaration.name ?? declaration).getStart();
    return { path: declaringPath, start: start + files.measureBom(declaringPath) };
  };

  return names.map(({ offset, isKey, neighbour, isSignature }) => {
    const node = findNodeAround(source, { start: offset - bom, end: offset - bom + 1 });
    const listSymbols = () =>
      (isKey && findKeyedProperties(node, program)) || [findNamed(node, program) ?? []].flat();
    const { steps, roots } = isSignature
      ? findSignatures(node, program)
      : followSymbols(listSymbols(), program);
    return {
      steps: steps.map(locate),
      roots: roots.map(locate),
      hasNeighbour: neighbour !== undefined && hasNeighbour(node, neighbour, program),
    };
  });
}

function followSymbols(symbols: TypeScript.Symbol[], program: Program) {
  const { ts, checker } = program;
  const reached = new Set(symbols);
  const steps = new Set<Declaration>();
  const roots: Declaration[] = [];
  for (const symbol of reached) {
    const isAlias = (symbol.flags & ts.SymbolFlags.Alias) !== 0;
    const aliased = isAlias ? checker.getImmediateAliasedSymbol(symbol) : undefined;
    if (aliased) reached.add(aliased);
    for (const declaration of program.listDeclarations(symbol)) {
      if (steps.has(declaration)) continue;
      steps.add(declaration);
      const inherited = isAlias ? [] : listInheritedProperties(declaration, symbol.name, program);
      for (const property of inherited) reached.add(property);
      if (!isAlias && inherited.length === 0) roots.push(declaration);
    }
  }
  return { steps: [...steps], roots };
}
