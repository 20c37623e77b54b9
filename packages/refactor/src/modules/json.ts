// Manifests and tsconfigs, which may have a BOM and comments.
import { applyEdits, type JSONPath, modify, parse } from 'jsonc-parser';

export type Json = Record<string, unknown>;

/** A broken file counts as empty. */
export function readJson(text = ''): Json {
  return Object(parse(text.trimStart(), [], { allowTrailingComma: true })) as Json;
}

/** Adds a key, in order if the others are, or an item to a list, in the file's own layout. */
export function insertJson(text: string, path: JSONPath, value: unknown): string {
  const start = text.search(/\S/);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const key = String(path.at(-1));
  const edits = modify(text.slice(start), path, value, {
    formattingOptions: text.trim().includes('\n')
      ? { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
      : undefined,
    isArrayInsertion: typeof path.at(-1) === 'number',
    getInsertionIndex: (keys) =>
      keys.join() === keys.toSorted().join() && !keys.includes('name')
        ? keys.filter((known) => known < key).length
        : keys.length,
  });
  return text.slice(0, start) + applyEdits(text.slice(start), edits);
}
