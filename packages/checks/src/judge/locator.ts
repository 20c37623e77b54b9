import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '#core';
import { callsIn, type Locator, type NxTask } from '#diagnose';
import { commandLinesOf, type GraphProject, isFile, lastProjectGraph, optionsOf, treePath } from '#disk';
import { ownerOf } from '../nx/graph';
import { createColumnConverter } from './locator-columns';

interface Source {
  workspace: string;
  env?: Readonly<Environment>;
  /** The task that printed all of the output, if one did. */
  task?: NxTask;
  /** The command that printed it, and the absolute folder that it ran in. */
  command?: string;
  cwd?: string;
}

/** Gives each error its project and its path from the workspace's root. Tools print paths from their own folder. */
export function locatorFor({ workspace, env, task, command = '', cwd = workspace }: Source): Locator {
  const isNx = existsSync(join(workspace, 'nx.json'));
  const known = new Map<string, string[]>();
  const graph = () => (isNx ? lastProjectGraph(workspace, env) : []);
  const convertColumn = createColumnConverter();

  function foldersOf(printer: NxTask | undefined): string[] {
    const key = JSON.stringify(printer ?? null);
    let folders = known.get(key);
    if (!folders) {
      const project = graph().find(({ name }) => name === printer?.project);
      const own = printer
        ? foldersOfTask(workspace, project, printer.target)
        : foldersOfCommand(command, cwd);
      known.set(key, (folders = own));
    }
    return folders;
  }

  return (file, printers, position) => {
    const isSure = printers.tasks.length === 0 || printers.sure;
    const candidates = printers.tasks.length > 0 ? printers.tasks : [task];
    const sureProject = isSure ? candidates[0]?.project : undefined;
    if (!isNx && (file === undefined || !position)) return { project: sureProject };
    if (file === undefined) {
      const byFolder = candidates[0] ? undefined : ownerOf(graph(), treePath(workspace, cwd) ?? '')?.name;
      return { project: sureProject ?? byFolder };
    }

    const places = candidates.flatMap((one) => findFile(file, [...foldersOf(one), workspace]) ?? []);
    const [found, rival] = new Set(places);
    // Lines of tasks that ran side by side, with no prefix, may fit two projects. A guess would mislead.
    if (!found || rival) return { project: sureProject };
    const converted = position && isFile(found) && { column: convertColumn(found, position) };
    const path = isNx ? treePath(realpathSync.native(workspace), found) : undefined;
    if (!path) return { project: sureProject, ...converted };
    const owner = ownerOf(graph(), path);
    const isOwned = owner && (owner.folder !== '' || sureProject === undefined);
    return { path, project: isOwned ? owner.name : sureProject, ...converted };
  };
}

/** Links are followed, so that a workspace's package is not named by way of `node_modules`. */
function findFile(file: string, folders: string[]): string | undefined {
  const found = folders.map((folder) => resolve(folder, file.replace(/^file:\/\//, ''))).find(existsSync);
  return found && realpathSync.native(found);
}

function foldersOfCommand(command: string, cwd: string): string[] {
  return [...callsIn(command, cwd).map((call) => call.cwd), cwd];
}

function foldersOfTask(workspace: string, project: GraphProject | undefined, name: string): string[] {
  if (!project) return [];
  const target = project.targets[name] ?? project.targets[name.replace(/:[^:]*$/, '')];
  const root = join(workspace, project.folder);
  if (target?.executor !== 'nx:run-commands') return [root];
  const start = resolve(workspace, String(optionsOf(target).cwd ?? '.'));
  return [...commandLinesOf(target).flatMap((line) => foldersOfCommand(line, start)), root];
}
