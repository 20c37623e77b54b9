// Finds the `.env` files that Nx may load, without asking Nx: it may not have run yet, and a hook cannot wait for it.
import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isFile } from './files';
import { type GraphProject, lastProjectGraph } from './project-graph';

const DOTENV_NAME = /^\.env\.|\.env$/;
const TEMPLATE_NAME = /\.(example|sample|template)(\.env)?$/;
const WORKSPACE_MARKS = ['nx.json', 'lerna.json', '.knack'];
const MANIFESTS = new Set(['project.json', 'package.json']);
/** Python's environments and Cargo's output, which have many folders and no project. */
const GENERATED_MARKS = new Set(['pyvenv.cfg', 'CACHEDIR.TAG']);

/** How many levels of folders are searched. A project that lies deeper is known from Nx's stored graph. */
const LEVELS_BELOW_ROOT = 6;
const LEVELS_BELOW_PROJECT = 2;

/** Whether a file of this name holds real values, for any target or configuration. */
export function isDotenvName(name: string): boolean {
  return DOTENV_NAME.test(name) && !TEMPLATE_NAME.test(name);
}

/** The absolute paths of a workspace's `.env` files, ignored by git or not. */
export function findDotenvFiles(workspace: string): string[] {
  const isWorkspace = WORKSPACE_MARKS.some((mark) => existsSync(join(workspace, mark)));
  const projects = lastProjectGraph(workspace);
  const searched = new Set<string>();
  const files = projects.flatMap(listEnvFileOptions).map((file) => resolve(workspace, file));

  function search(folder: string, levels: number): void {
    if (searched.has(folder)) return;
    searched.add(folder);
    const entries = readEntries(folder);
    files.push(...entries.filter(({ name }) => isDotenvName(name)).map(({ name }) => join(folder, name)));
    if (entries.some(({ name }) => GENERATED_MARKS.has(name))) return;

    const isProject = folder !== workspace && entries.some(({ name }) => MANIFESTS.has(name));
    const levelsLeft = isProject ? LEVELS_BELOW_PROJECT : levels;
    if (levelsLeft === 0) return;
    for (const entry of entries) {
      const { name } = entry;
      const isSkipped = name.startsWith('.') || name === 'node_modules' || (isProject && name === 'src');
      if (entry.isDirectory() && !isSkipped) search(join(folder, name), levelsLeft - 1);
    }
  }

  search(workspace, isWorkspace ? LEVELS_BELOW_ROOT : 0);
  for (const { folder } of projects) search(join(workspace, folder), 0);
  return [...new Set(files)].filter(isFile);
}

/** `nx:run-commands` also loads the file that its option `envFile` names, whatever that is called. */
function listEnvFileOptions({ targets }: GraphProject): string[] {
  return Object.values(targets)
    .flatMap(({ options, configurations = {} }) => [options, ...Object.values(configurations)])
    .map((options) => options?.envFile)
    .filter((file) => typeof file === 'string');
}

function readEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Nx loads nothing from a folder that is gone or may not be read.
    return [];
  }
}
