// A project that now imports from another also names it in its manifest, and refers to it in its tsconfigs.
import { posix } from 'node:path';
import { isWithin } from '#disk';
import type { Refactoring } from '../model/change';
import { insertJson, type Json, readJson } from '../modules/json';
import { isRelative, toRelative } from '../modules/specifiers';
import { findProjectFolder, readSide, type Workspace } from '../model/workspace';

const SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

interface NewImport {
  path: string;
  specifier: string;
  change: Refactoring;
}

/** By path, the new text and the change that first called for it. */
export function addDependencies(
  imports: readonly NewImport[],
  workspace: Workspace,
): Map<string, { text: string; change: Refactoring }> {
  const edited = new Map<string, { text: string; change: Refactoring }>();
  const done = new Set<string>();
  for (const { path, specifier, change } of imports) {
    const [home = '', from = '', to = ''] = [path, change.before.path, change.after.path].map((file) =>
      findProjectFolder(file, workspace),
    );
    const isNeeded = home !== to && from !== to && !workspace.changed.get(change.after.path)?.installed;
    if (!isNeeded || done.has(`${home} ${to}`)) continue;
    done.add(`${home} ${to}`);
    const update = (file: string, edit: (text: string) => string | undefined) => {
      const text = edited.get(file)?.text ?? workspace.read(file);
      const result = text === undefined ? undefined : edit(text);
      if (result !== undefined) edited.set(file, { text: result, change });
    };
    const projects = { home, from, to };
    if (!isRelative(specifier))
      update(posix.join(home, 'package.json'), (text) => addToManifest(text, specifier, projects, workspace));
    const configs = [...workspace.paths].filter(
      (file) => isWithin(home, file) && /^tsconfig[^/]*\.json$/.test(posix.relative(home, file)),
    );
    for (const config of configs) update(config, (text) => addReference(text, config, projects, workspace));
  }
  return edited;
}

type Projects = Record<'home' | 'from' | 'to', string>;

/** It is named as the project that the symbol came from is. A manifest that does not name that one needs neither. */
function addToManifest(
  text: string,
  specifier: string,
  { home, from, to }: Projects,
  workspace: Workspace,
): string | undefined {
  const manifest = readJson(text);
  const { name, version } = readJson(workspace.read(posix.join(to, 'package.json')));
  const oldName = String(readJson(readSide(posix.join(from, 'package.json'), 'before', workspace)).name);
  const readRange = (section: string, packageName: string) =>
    (Object(manifest[section]) as Json)[packageName];
  if (
    typeof name !== 'string' ||
    !isWithin(name, specifier) ||
    SECTIONS.some((section) => readRange(section, name))
  )
    return undefined;

  const isLinkedByProtocol = ['pnpm-workspace.yaml', '.yarnrc.yml', 'bun.lock'].some((file) =>
    workspace.paths.has(file),
  );
  if (home === from)
    return insertJson(text, ['dependencies', name], isLinkedByProtocol ? 'workspace:*' : '*');
  const sections = SECTIONS.filter((section) => readRange(section, oldName) !== undefined);
  return sections.length === 0
    ? undefined
    : sections.reduce((edited, section) => {
        const range = String(readRange(section, oldName))
          .replace(/^(file|link):.*/, (_, protocol: string) => `${protocol}:${posix.relative(home, to)}`)
          .replace(/^((?:workspace:)?[~^]?)\d.*/, (_, prefix: string) =>
            typeof version === 'string' ? prefix + version : '*',
          );
        return insertJson(edited, [section, name], range);
      }, text);
}

/** Likewise beside the reference to the project that the symbol came from, or in that project's own tsconfig for its build. */
function addReference(
  text: string,
  config: string,
  { home, from, to }: Projects,
  workspace: Workspace,
): string | undefined {
  const { references } = readJson(text);
  const targets = (Array.isArray(references) ? (references as Json[]) : []).map(({ path }) =>
    posix.join(config, '..', String(path)),
  );
  const isOf = (project: string) => (target: string) =>
    findProjectFolder(`${target}/`, workspace) === project || target === project;
  const isOwnBuild = home === from && config.endsWith('tsconfig.lib.json') && isComposite(workspace);
  const example = isOwnBuild ? config : targets.find((target) => from !== home && isOf(from)(target));
  if (example === undefined || targets.some(isOf(to))) return undefined;

  const counterpart = posix.join(to, posix.relative(from, example));
  const target = workspace.paths.has(counterpart) ? counterpart : to;
  if (!workspace.paths.has(target) && !workspace.paths.has(`${to}/tsconfig.json`)) return undefined;
  const reference = { path: toRelative(config, target) };
  return references
    ? insertJson(text, ['references', targets.length], reference)
    : insertJson(text, ['references'], [reference]);
}

function isComposite(workspace: Workspace): boolean {
  return (Object(readJson(workspace.read('tsconfig.base.json')).compilerOptions) as Json).composite === true;
}
