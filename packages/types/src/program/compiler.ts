// What is needed of any version of TypeScript. Its nodes, types and symbols are typed as version 6 has them.
import type * as TypeScript from 'typescript';
import type { CompilerError, ProgramScope } from '../questions';

export interface Compiler {
  readConfig(path: string): Config | undefined;
  /** On the files as they are at this moment. */
  openProgram(config: string, scope?: ProgramScope): Program;
}

export interface Config {
  files: ReadonlySet<string>;
  /** The paths of the tsconfigs that it refers to. */
  references: string[];
  options: Pick<TypeScript.CompilerOptions, 'composite' | 'declaration' | 'noEmit' | 'noEmitOnError'>;
}

/** The part of the checker that all versions share. */
export type Checker = Pick<
  TypeScript.TypeChecker,
  | 'getAliasedSymbol'
  | 'getApparentType'
  | 'getBaseConstraintOfType'
  | 'getImmediateAliasedSymbol'
  | 'getPropertyOfType'
  | 'getResolvedSignature'
  | 'getShorthandAssignmentValueSymbol'
  | 'getSignaturesOfType'
  | 'getSymbolAtLocation'
  | 'getTypeAtLocation'
  | 'getTypeOfSymbol'
  | 'isArrayLikeType'
  | 'typeToString'
> & {
  getContextualType(node: TypeScript.Expression, flags?: number): TypeScript.Type | undefined;
};

/** The numbers behind these names differ between versions. */
export type Vocabulary = Pick<
  typeof TypeScript,
  | Extract<keyof typeof TypeScript, `is${string}`>
  | 'SyntaxKind'
  | 'SignatureKind'
  | 'SymbolFlags'
  | 'TypeFlags'
  | 'TypeFormatFlags'
>;

export type ErrorStage = 'config' | 'syntax' | 'options' | 'types' | 'declarations';

/** Its offsets leave out a BOM. */
export interface Program {
  ts: Vocabulary;
  checker: Checker;
  getSourceFile(path: string): TypeScript.SourceFile | undefined;
  /** Those of a union or an intersection. */
  listMembers(type: TypeScript.Type): readonly TypeScript.Type[];
  listDeclarations(symbol: TypeScript.Symbol): readonly TypeScript.NamedDeclaration[];
  findDeclaration(signature: TypeScript.Signature): TypeScript.NamedDeclaration | undefined;
  listFileErrors(path: string): CompilerError[];
  listErrors(stage: ErrorStage): CompilerError[];
}
