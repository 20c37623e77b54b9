import { resolve } from 'node:path';
import type { Node } from 'typescript';
import type { FileView } from '../files/view';
import type { PlaceInfo, Span } from '../questions';
import type { Program } from './compiler';
import { listKinds } from './kinds';
import { findNodeAt } from './nodes';
import { findSymbol, listDeclaredNames } from './symbols';

export function describeSpans(
  path: string,
  spans: Span[],
  program: Program,
  files: FileView,
): (PlaceInfo | undefined)[] | undefined {
  const source = program.getSourceFile(path);
  if (!source) return undefined;
  const { ts, checker } = program;
  const bom = files.measureBom(path);
  return spans.map(({ start, end }) => {
    const node = findNodeAt(source, { start: start - bom, end: end - bom });
    if (!node || !ts.isExpression(node)) return undefined;
    const type = checker.getTypeAtLocation(node);
    return {
      type: checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation),
      kinds: [...new Set(listKinds(type, program))].sort(),
      symbol: describeSymbol(node, program, files),
    };
  });
}

function describeSymbol(node: Node, program: Program, files: FileView): PlaceInfo['symbol'] {
  const symbol = findSymbol(node, program);
  const [declaredName] = symbol ? listDeclaredNames(symbol, program) : [];
  if (!symbol || !declaredName) return undefined;
  const path = resolve(declaredName.getSourceFile().fileName);
  return { name: symbol.name, path, start: declaredName.getStart() + files.measureBom(path) };
}
