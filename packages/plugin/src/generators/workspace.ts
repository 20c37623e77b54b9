import { posix } from 'node:path';
import { getProjects, readNxJson, type Tree } from '@nx/devkit';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { CONFIG_FILE, InputError, parseJson, suggest } from '#store';
import { fileNamesOf, targetOfFile } from '../inference/names';
import { readOptions } from '../inference/options';

export function pluginEntry(tree: Tree): { options?: unknown } | undefined {
  const entries = (readNxJson(tree)?.plugins ?? []).map((entry) =>
    typeof entry === 'string' ? { plugin: entry } : entry,
  );
  return entries.find(({ plugin }) => plugin === 'nx-knack') as { options?: unknown } | undefined;
}

export function findProject(tree: Tree, given: string): { name: string; root: string } {
  return pickProject(
    [...getProjects(tree)].map(([name, { root }]) => ({ name, root })),
    given,
  );
}

/** As with `nx run`, "cart" is enough for "@shop/cart". */
export function pickProject<Project extends { name: string }>(all: Project[], given: string): Project {
  const near = all.filter(({ name }) => name.endsWith(`/${given}`));
  const found = all.find(({ name }) => name === given) ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  throw new InputError(
    `There is no project "${given}".${suggest(
      given,
      (near.length > 0 ? near : all).map(({ name }) => name),
    )}`,
  );
}

export function checkName(name: string): void {
  if (/^\w[\w-]*$/.test(name)) return;
  throw new InputError(`"${name}" cannot be a name. Use letters, digits, "_" and "-", as in drop-moment.`);
}

/** A project's first workflow file, or a named one, if it has it. */
export function workflowFileIn(tree: Tree, root: string, workflow?: string): string | undefined {
  return fileNamesOf(workflow)
    .map((name) => posix.join(root, name))
    .find((file) => tree.exists(file));
}

export function commandFor(tree: Tree, project: string, file: string): string {
  const { targetName } = readOptions(pluginEntry(tree)?.options);
  return `nx run ${project}:${targetOfFile(posix.basename(file), targetName)}`;
}

/** Changes a text file, and keeps its byte order mark and its line endings. */
export function editText(tree: Tree, file: string, edit: (text: string) => string): void {
  const [, mark = '', text = ''] = /^(\ufeff?)(.*)$/s.exec(tree.read(file, 'utf-8') ?? '') ?? [];
  if (text.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const edited = edit(text.replaceAll('\r\n', '\n'));
  tree.write(file, mark + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited));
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

/** As far as the generators read it. */
export function configOf(tree: Tree) {
  const text = tree.read(CONFIG_FILE, 'utf-8')?.replace(/^\ufeff/, '') ?? '{}';
  return parseJson(text, CONFIG_FILE).data as {
    agents?: object;
    defaultAgent?: string;
    decisions?: { folder?: string };
    commands?: Record<string, { run?: object }>;
  };
}
