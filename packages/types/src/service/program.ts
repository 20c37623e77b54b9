import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import type { ErrorStage, Program } from '../program/compiler';
import type { CompilerError } from '../questions';
import type { Project } from './project';

export function readProgram(project: Project): Program {
  const { ts } = project;
  const { service, program } = project.update();
  const stages: Record<ErrorStage, () => readonly TypeScript.Diagnostic[]> = {
    config: () => ts.getConfigFileParsingDiagnostics(project.readConfig()),
    syntax: () => program.getSyntacticDiagnostics(),
    options: () => [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()],
    types: () => project.updateBuilder().getSemanticDiagnostics(),
    declarations: () => project.updateBuilder().getDeclarationDiagnostics(),
  };
  return {
    ts,
    checker: program.getTypeChecker(),
    getSourceFile: (path) => program.getSourceFile(path),
    listMembers: (type) => (type.isUnionOrIntersection() ? type.types : []),
    listDeclarations: (symbol) => symbol.declarations ?? [],
    listReferences(name) {
      const groups = service.findReferences(name.getSourceFile().fileName, name.getStart()) ?? [];
      return groups
        .flatMap(({ references }) => references)
        .map(({ fileName, textSpan }) => ({
          path: resolve(fileName),
          start: textSpan.start,
          end: ts.textSpanEnd(textSpan),
        }));
    },
    listErrors: (stage) =>
      ts
        .sortAndDeduplicateDiagnostics(stages[stage]())
        .filter(({ category }) => category === ts.DiagnosticCategory.Error)
        .map((diagnostic) => toError(diagnostic, ts)),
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
