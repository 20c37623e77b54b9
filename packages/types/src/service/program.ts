import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import type { ErrorStage, Program } from '../program/compiler';
import type { CompilerError } from '../questions';
import type { Project } from './project';

export function readProgram(project: Project): Program {
  const { ts } = project;
  const { program } = project.update();
  const stages: Record<ErrorStage, () => readonly TypeScript.Diagnostic[]> = {
    config: () => ts.getConfigFileParsingDiagnostics(project.readConfig()),
    syntax: () => program.getSyntacticDiagnostics(),
    options: () => [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()],
    types: () => project.updateBuilder().getSemanticDiagnostics(),
    declarations: () => project.updateBuilder().getDeclarationDiagnostics(),
  };
  const toErrors = (diagnostics: readonly TypeScript.Diagnostic[]) =>
    ts
      .sortAndDeduplicateDiagnostics(diagnostics)
      .filter(({ category }) => category === ts.DiagnosticCategory.Error)
      .map((diagnostic) => toError(diagnostic, ts));
  return {
    ts,
    checker: program.getTypeChecker(),
    getSourceFile: (path) => program.getSourceFile(path),
    listMembers: (type) => (type.isUnionOrIntersection() ? type.types : []),
    listDeclarations: (symbol) => symbol.declarations ?? [],
    findDeclaration: ({ declaration }) => declaration,
    listErrors: (stage) => toErrors(stages[stage]()),
    listFileErrors(path) {
      const source = program.getSourceFile(path);
      return source ? toErrors(program.getSemanticDiagnostics(source)) : [];
    },
  };
}

function toError(
  { code, messageText, file, start }: TypeScript.Diagnostic,
  ts: typeof TypeScript,
): CompilerError {
  const message = ts.flattenDiagnosticMessageText(messageText, '\n');
  if (!file || start === undefined) return { code, message };
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return { code, message, place: { path: resolve(file.fileName), line: line + 1, column: character + 1 } };
}
