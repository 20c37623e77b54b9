import { posix } from 'node:path';
import { getProjects, readNxJson, type Tree } from '@nx/devkit';
import { InputError, parseJson, type RecordedChecks, suggest } from '#config';
import { CONFIG_FILE, decodeText } from '#disk';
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

/** As far as the generators read it. */
export function configOf(tree: Tree) {
  const text = decodeText(tree.read(CONFIG_FILE) ?? Buffer.from('{}'));
  return parseJson(text, CONFIG_FILE).data as {
    agents?: object;
    checks?: RecordedChecks;
    defaultAgent?: string;
    decisions?: { folder?: string };
    commands?: Record<string, { run?: object }>;
  };
}
