import type * as TypeScript from 'typescript';
import { lineEndingOf, withLineEnding } from '#disk';
import type { FileView } from '../files/view';
import type { Project } from '../service/project';

export interface FileUnderFix {
  path: string;
  project: Project;
  files: FileView;
}

export function readWholeText({ path, files }: FileUnderFix): string {
  const text = files.readWhole(path);
  if (text === undefined) throw new Error('the file cannot be read');
  return text;
}

/** Lays the changed text over the file, with the BOM and the line endings that the file has. */
export function applyChanges(changes: readonly TypeScript.TextChange[], file: FileUnderFix): void {
  if (changes.length === 0) return;
  const { path, files } = file;
  const bom = files.measureBom(path);
  let text = readWholeText(file);
  const lineEnding = lineEndingOf(text);
  const inOrder = changes.toSorted((left, right) => left.span.start - right.span.start);
  for (const { span, newText } of inOrder.reverse()) {
    const start = span.start + bom;
    text = text.slice(0, start) + withLineEnding(newText, lineEnding) + text.slice(start + span.length);
  }
  files.layOver({ path, text });
}

export function listFileErrors({ path, project }: FileUnderFix): TypeScript.Diagnostic[] {
  return project.update().service.getSemanticDiagnostics(path);
}

export function listOfferedFixes(error: TypeScript.Diagnostic, { path, project }: FileUnderFix) {
  const { start = 0, length = 0, code } = error;
  const layout = project.ts.getDefaultFormatCodeSettings();
  return project.update().service.getCodeFixesAtPosition(path, start, start + length, [code], layout, {});
}
