import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError, parseJson, readText } from '#config';
import { scriptNamesIn } from '#diagnose';
import { lastProjectGraph, type Target, treePath } from '#disk';
import type { RepairStep } from '../step';

const MOST_COMMANDS = 30;

interface Manifest {
  dependencies?: object;
  devDependencies?: object;
  scripts?: Record<string, unknown>;
  targets?: Record<string, Target>;
  nx?: Manifest;
}

export interface CommandBehind {
  command: string;
  folder: string;
  /** The package.json whose script it is. */
  manifest?: string;
}

/** A check's command, and those that its package scripts and Nx targets stand for. Folders are absolute. */
export function commandsBehind(
  script: string,
  cwd: string,
  { workspace, job }: Pick<RepairStep, 'workspace' | 'job'>,
  { asksGraph = true } = {},
) {
  const project = join(workspace, job.folder);
  const target = /^nx (\S+)/.exec(script)?.[1] ?? '';
  const own = manifestAt(project, 'package.json');
  // Only the graph knows a target that a plugin infers, or that nx.json fills in.
  const inGraph =
    asksGraph && target && lastProjectGraph(workspace).find(({ folder }) => folder === job.folder);
  const declared =
    (inGraph ? inGraph.targets[target] : undefined) ??
    manifestAt(project, 'project.json').targets?.[target] ??
    own.nx?.targets?.[target];
  const { command = declared?.command, commands, cwd: folder = '.' } = declared?.options ?? {};
  const expand = (text: unknown) =>
    String(text)
      .replaceAll('{projectRoot}', job.folder || '.')
      .replaceAll('{workspaceRoot}', '.');
  const found: CommandBehind[] = [
    { command: script, folder: cwd },
    ...(own.scripts?.[target] ? [{ command: String(own.scripts[target]), folder: project }] : []),
    ...[command ?? [], commands ?? []].flat().map((one: string | { command?: string }) => ({
      command: expand(typeof one === 'string' ? one : one.command),
      folder: resolve(workspace, expand(folder)),
    })),
  ];
  for (const one of found) {
    if (found.length >= MOST_COMMANDS) break;
    for (const { name, cwd: place } of scriptNamesIn(one.command, one.folder))
      found.push(...packageScripts(name, place, workspace));
  }
  return found;
}

/** A package manager takes the nearest package.json, and may run a script before and after the one it is given. */
function packageScripts(name: string, cwd: string, workspace: string): CommandBehind[] {
  let folder = cwd;
  while (!existsSync(join(folder, 'package.json')) && treePath(workspace, folder)) folder = dirname(folder);
  const { scripts } = manifestAt(folder, 'package.json');
  return [`pre${name}`, name, `post${name}`].flatMap((key) => {
    const command = scripts?.[key];
    return typeof command === 'string' ? { command, folder, manifest: join(folder, 'package.json') } : [];
  });
}

/** One that is broken may be the very thing to repair. */
export function manifestAt(folder: string, name: string): Manifest {
  const file = join(folder, name);
  try {
    return existsSync(file) ? (Object(parseJson(readText(file, name), name).data) as Manifest) : {};
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}
