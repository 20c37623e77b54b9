import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Diagnostic, plainText } from '#diagnose';
import { treePath, type WorkspacePaths } from '#disk';

/** Of each level, GitHub shows no more for a step. */
const MOST = 10;

export interface Annotation {
  message: string;
  title: string;
  /** From the repository's root. */
  file?: string;
  line?: number;
}

/** Takes one from each group in turn, so that a cause with many errors hides no other. */
export function annotate(level: 'error' | 'warning', groups: readonly (readonly Annotation[])[]): string[] {
  const chosen = new Map<string, Annotation>();
  const longest = Math.max(0, ...groups.map((group) => group.length));
  for (let turn = 0; turn < longest && chosen.size < MOST; turn++) {
    for (const annotation of groups.flatMap((group) => group[turn] ?? [])) {
      const key = JSON.stringify([annotation.file ?? annotation.title, annotation.line, annotation.message]);
      if (!chosen.has(key)) chosen.set(key, annotation);
    }
  }
  return [...chosen.values()].slice(0, MOST).map((annotation) => render(level, annotation));
}

function render(level: string, { message, title, file, line }: Annotation): string {
  const escape = (text: string, signs: RegExp) => plainText(text).replace(signs, encodeURIComponent);
  const properties = Object.entries({ title, file, line: file && line?.toString() }).flatMap(
    ([key, value]) => (value ? `${key}=${escape(value, /[%\r\n:,]/g)}` : []),
  );
  return `::${level} ${properties.join(',')}::${escape(message, /[%\r\n]/g)}`;
}

/** From the repository's root, as GitHub wants it. */
export function fileOf(
  { path, file }: Pick<Diagnostic, 'path' | 'file'>,
  folder: string,
  { workspace, root }: WorkspacePaths,
): string | undefined {
  if (path) return treePath(root, join(workspace, path));
  const found = file && [folder, ''].map((from) => resolve(workspace, from, file)).find(existsSync);
  return found ? treePath(root, found) : undefined;
}
