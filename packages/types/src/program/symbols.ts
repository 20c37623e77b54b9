import type * as TypeScript from 'typescript';
import type { Program } from './compiler';

/** What a node stands for, past any import or re-export. */
export function findSymbol(node: TypeScript.Node, { ts, checker }: Program): TypeScript.Symbol | undefined {
  const { parent } = node;
  const isShorthand = parent && ts.isShorthandPropertyAssignment(parent);
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(parent)
    : checker.getSymbolAtLocation(node);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** A declaration that has no name stands for itself. */
export function listDeclaredNames(symbol: TypeScript.Symbol, program: Program): TypeScript.Node[] {
  return program.listDeclarations(symbol).map((declaration) => declaration.name ?? declaration);
}
