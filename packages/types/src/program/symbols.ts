import type * as TypeScript from 'typescript';
import type { Program } from './compiler';

/** What a node stands for, past any import or re-export. */
export function findSymbol(node: TypeScript.Node, program: Program): TypeScript.Symbol | undefined {
  const { ts, checker } = program;
  const symbol = findNamed(node, program);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** What a node names, which may be an import. */
export function findNamed(node: TypeScript.Node, { ts, checker }: Program): TypeScript.Symbol | undefined {
  const { parent } = node;
  const isShorthand = parent && ts.isShorthandPropertyAssignment(parent);
  return isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(node);
}

/** A declaration that has no name stands for itself. */
export function listDeclaredNames(symbol: TypeScript.Symbol, program: Program): TypeScript.Node[] {
  return program.listDeclarations(symbol).map((declaration) => declaration.name ?? declaration);
}
