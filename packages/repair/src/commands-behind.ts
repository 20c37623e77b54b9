import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, parseJson, readText } from '#config';
import { scriptNamesIn } from '#diagnose';
import { lastProjectGraph, type Target } from '#disk';
import type { RepairStep } from './step';

const MOST_COMMANDS = 30;

interface Manifest {
  dependencies?: object;
  devDependencies?: object;
  scripts?: Record<string, unknown>;
  targets?: Record<string, Target>;
  nx?: Manifest;
}

/** A check's command, and those that its package scripts and Nx targets stand for. Folders are absolute. */
export function commandsBehind(
  script: string,
  cwd: string,
  { workspace, job }: Pick<RepairStep, 'workspace' | 'job'>,
) {
  const project = join(workspace, job.folder);
  const target = /^nx (\S+)/.exec(script)?.[1] ?? '';
  const own = manifestAt(project, 'package.json');
  // Only the graph knows a target that a plugin infers, or that nx.json fills in.
  const inGraph = target && lastProjectGraph(workspace).find(({ folder }) => folder === job.folder);
  const declared =
    (inGraph ? inGraph.targets[target] : undefined) ??
    manifestAt(project, 'project.json').targets?.[target] ??
    own.nx?.targets?.[target];
  const { command = declared?.command, commands, cwd: folder = '.' } = declared?.options ?? {};
  const expand = (text: unknown) =>
    String(text)
      .replaceAll('{projectRoot}', job.folder || '.')
      .replaceAll('{workspaceRoot}', '.');
  const found = [
    { command: script, folder: cwd },
    ...(own.scripts?.[target] ? [{ command: String(own.scripts[target]), folder: project }] : []),
    ...[command ?? [], commands ?? []].flat().map((one: string | { command?: string }) => ({
      command: expand(typeof one === 'string' ? one : one.command),
      folder: resolve(workspace, expand(folder)),
    })),
  ];
  for (const one of found) {
    for (const { name, cwd: place } of found.length < MOST_COMMANDS
      ? scriptNamesIn(one.command, one.folder)
      : []) {
      const body = manifestAt(place, 'package.json').scripts?.[name];
      if (typeof body === 'string') found.push({ command: body, folder: place });
    }
  }
  return found;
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
