import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import type { ErrorStage, Program } from '../program/compiler';
import type { CompilerError } from '../questions';
import type { NativeApi, NativeDiagnostic, NativeProject, NodeHandle } from './api';

type NativeUnion = TypeScript.Type & { getTypes(): TypeScript.Type[] };

export function readProgram({ program, checker }: NativeProject, ts: NativeApi): Program {
  const stages: Record<ErrorStage, () => NativeDiagnostic[]> = {
    config: () => program.getConfigFileParsingDiagnostics(),
    syntax: () => program.getSyntacticDiagnostics(),
    options: () => [...program.getProgramDiagnostics(), ...program.getGlobalDiagnostics()],
    types: () => program.getSemanticDiagnostics(),
    declarations: () => program.getDeclarationDiagnostics(),
  };
  const toErrors = (diagnostics: NativeDiagnostic[]) =>
    ts
      .sortAndDeduplicateDiagnostics(diagnostics)
      .filter(({ category }) => category === ts.DiagnosticCategory.Error)
      .map(toError);
  return {
    ts,
    checker,
    getSourceFile: (path) => program.getSourceFile(path),
    listMembers: (type) => (type as NativeUnion).getTypes(),
    listDeclarations: (symbol) => resolveHandles(symbol.declarations as unknown as NodeHandle[]),
    findDeclaration: ({ declaration }) => (declaration as unknown as NodeHandle | undefined)?.resolve(),
    listErrors: (stage) => toErrors(stages[stage]()),
    listFileErrors: (path) => toErrors(program.getSemanticDiagnostics(path)),
  };
}

function resolveHandles(handles: NodeHandle[]): TypeScript.NamedDeclaration[] {
  return handles.flatMap((handle) => handle.resolve() ?? []);
}

function toError(diagnostic: NativeDiagnostic): CompilerError {
  const { code, fileName, startPosition } = diagnostic;
  const message = listLines(diagnostic).join('\n');
  if (!fileName || !startPosition) return { code, message };
  const { line, character } = startPosition;
  return { code, message, place: { path: resolve(fileName), line: line + 1, column: character + 1 } };
}

function listLines({ text, messageChain = [] }: NativeDiagnostic): string[] {
  return [text, ...messageChain.flatMap(listLines).map((line) => `  ${line}`)];
}
