import type { Tree } from '@nx/devkit';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { InputError, parseJson } from '#config';
import { editBehindBom, lineEndingOf, normaliseText, withLineEnding } from '#disk';

/** Changes a text file, and keeps its byte order mark and its line endings. */
export function editText(tree: Tree, file: string, edit: (text: string) => string): void {
  const saved = tree.read(file, 'utf-8') ?? '';
  if (saved.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const editLines = (text: string) => withLineEnding(edit(normaliseText(text)), lineEndingOf(text));
  tree.write(file, editBehindBom(saved, editLines));
}

/** Adds to a list at the top of a JSON file. */
export function appendToJson(tree: Tree, file: string, key: string, value: unknown): void {
  editJson(tree, file, (data) => (Array.isArray(data[key]) ? [[key, -1], value] : [[key], [value]]));
}

export function setInJson(tree: Tree, file: string, path: JSONPath, value: unknown): void {
  editJson(tree, file, () => [path, value]);
}

/** Keeps the file's comments and its indentation. */
function editJson(tree: Tree, file: string, change: (data: Record<string, unknown>) => [JSONPath, unknown]) {
  editText(tree, file, (text) => {
    const [path, value] = change(parseJson(text, file).data as Record<string, unknown>);
    const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: indent[0] === ' ',
      tabSize: indent[0] === ' ' ? indent.length : 4,
    };
    return applyEdits(text, modify(text, path, value, { formattingOptions }));
  });
}
