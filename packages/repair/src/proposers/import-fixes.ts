// Errors at imports that have one right answer, and for which TypeScript has no code fix.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { isFile } from '#disk';
import { parseCode, type Rewrite, splice, stringOf, type SyntaxNode } from '#syntax';

const MISSING_EXTENSION = /^TS(2307|2834|2835)$/;
const TYPE_AS_VALUE = /^TS148[45]$/;
const SOURCES = ['.ts', '.tsx', '.d.ts', '.js'];

export function hasImportFix({ code = '', message }: ErrorSite): boolean {
  return MISSING_EXTENSION.test(code) && (code !== 'TS2307' || /module '\.\.?\/.*\.\w+'/.test(message));
}

/** `file` is absolute. */
export function fixImports(file: string, text: string, errors: readonly ErrorSite[]): string {
  const source = parseCode(file, text);
  const rewrites = errors.flatMap((error) => {
    const offset = source?.offsetAt(error.line ?? 0, error.column);
    const token = offset === undefined ? undefined : source?.leafAt(offset);
    if (!token?.parent) return [];
    if (TYPE_AS_VALUE.test(error.code ?? '')) return markAsType(token.parent) ?? [];
    return (hasImportFix(error) && addExtension(token.parent, error, file)) || [];
  });
  return source && rewrites.length > 0 ? splice(source, rewrites).text : text;
}

/** `import Shape from` becomes `import type Shape from`. */
function markAsType({ kind, named, start }: SyntaxNode): Rewrite | undefined {
  return kind === 'import_clause' && named.length === 1
    ? { start, end: start, pieces: ['type '] }
    : undefined;
}

/** The compiler names the file if it has a suggestion. If not, only one file must fit. */
function addExtension(specifier: SyntaxNode, { message }: ErrorSite, file: string): Rewrite | undefined {
  const written = stringOf(specifier);
  if (!written?.startsWith('.')) return undefined;
  const stems = [written, `${written.replace(/\/$/, '')}/index`];
  const [stem, rival] = stems.filter((path) =>
    SOURCES.some((extension) => isFile(join(file, '..', path + extension))),
  );
  const suggested = /Did you mean '(.*)'/.exec(message)?.[1];
  const path = suggested ?? (stem !== undefined && rival === undefined ? `${stem}.js` : undefined);
  return path === undefined
    ? undefined
    : { start: specifier.start + 1, end: specifier.end - 1, pieces: [path] };
}
