import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError, parseJson, readText } from '#config';
import { callsIn, programsIn, scriptNamesIn } from '#diagnose';
import {
  ancestorsOf,
  commandLinesOf,
  type GraphProject,
  isFile,
  lastProjectGraph,
  listFolder,
  optionsOf,
  readFileText,
  type Target,
  treePath,
} from '#disk';
import { findProject, type Graph } from '../nx/graph';
import type { TargetRef } from '../nx/refs';
import type { CheckResult } from './result';

const MOST_COMMANDS = 30;
const MOCHA_SETTINGS = /^(\.mocharc\.\w+|package\.json)$/;
const MOCHA_BAIL = /\bbail['"]?\s*:(?!\s*false)/;

interface Manifest {
  dependencies?: object;
  devDependencies?: object;
  scripts?: Record<string, unknown>;
  targets?: Record<string, Target>;
  nx?: Manifest;
}

interface CommandBehind {
  command: string;
  folder: string;
  /** The package.json whose script it is. */
  manifest?: string;
}

/** The folder of the project whose targets a command may name, from the workspace's root. */
interface Home {
  workspace: string;
  job: { folder: string };
}

/** A check's command, and those that its package scripts and Nx targets stand for. Folders are absolute. */
export function commandsBehind(script: string, cwd: string, home: Home, { asksGraph = true } = {}) {
  const target = /^nx (\S+)/.exec(script)?.[1];
  const { workspace, job } = home;
  const graph = asksGraph ? lastProjectGraph(workspace) : [];
  const project = { targets: {}, ...graph.find(({ folder }) => folder === job.folder), folder: job.folder };
  const ofTarget = target === undefined ? [] : readTarget(workspace, project, { target }).commands;
  return addPackageScripts([{ command: script, folder: cwd }, ...ofTarget], workspace);
}

/** The same for a result, which may be of another project's task. */
export function commandsOf(
  { command, cwd, task }: Pick<CheckResult, 'command' | 'cwd' | 'task'>,
  home: Home,
): CommandBehind[] {
  if (!task) return commandsBehind(command, cwd, home);
  const { workspace } = home;
  const project = findProject(lastProjectGraph(workspace), task.project) ?? { ...home.job, targets: {} };
  const { commands } = readTarget(workspace, project, task);
  return addPackageScripts([{ command, folder: cwd }, ...commands], workspace);
}

/** What a diagnosis needs to tell whether a command got to its end, and any stop that only the settings show. */
export function readScripts(
  { command, cwd, task }: Pick<CheckResult, 'command' | 'cwd' | 'task'>,
  workspace: string,
  graph: Graph,
): { behind: string[]; gap?: string } {
  const project = findProject(graph, task?.project);
  const target = task && project && readTarget(workspace, project, task);
  const outermost = target?.commands ?? [{ command, folder: cwd }];
  const all = addPackageScripts([...outermost], workspace);
  const behind = [
    ...(target ? [outermost.map((line) => line.command).join(' && ')] : []),
    ...all.slice(outermost.length).map((line) => line.command),
    ...all.flatMap(readShellScripts),
  ];
  const parallelGap = target?.isParallel
    ? 'its commands run at once, and the first to fail stops the others'
    : undefined;
  const bailGap = all.some(runsMochaWithBail) ? "Mocha's settings stop it at a failure" : undefined;
  return { behind: behind.filter(Boolean), gap: parallelGap ?? bailGap };
}

/** Mocha, unlike other runners, does not say that it has left tests out. */
function runsMochaWithBail({ command, folder }: CommandBehind): boolean {
  const calls = callsIn(command, folder).filter(({ program, args }) =>
    /\bmocha\b/.test([program, args[0]].join(' ')),
  );
  return calls.some(({ cwd, args }) => {
    const folders = [cwd, ...ancestorsOf(cwd)];
    const found = folders.flatMap((up) =>
      listFolder(up)
        .filter((name) => MOCHA_SETTINGS.test(name))
        .map((name) => join(up, name)),
    );
    const named = args.filter((_, index) => args[index - 1] === '--config').map((file) => resolve(cwd, file));
    return [...found, ...named].filter(isFile).some((file) => MOCHA_BAIL.test(readFileText(file)));
  });
}

export function shellScriptsIn(command: string, folder: string): string[] {
  return programsIn(command, folder).filter((file) => /\.(?:ba|z)?sh$/.test(file));
}

/** A script that runs no tool and no other script is a tool itself, and is known by its output alone. */
function readShellScripts({ command, folder }: CommandBehind): string[] {
  const runsTools = (text: string) =>
    callsIn(text, folder).some(({ category }) => category !== undefined && category !== 'git') ||
    programsIn(text, folder).length + scriptNamesIn(text, folder).length > 0;
  return shellScriptsIn(command, folder)
    .filter(isFile)
    .map((file) => readFileText(file))
    .filter(runsTools);
}

function readTarget(
  workspace: string,
  project: Pick<GraphProject, 'folder' | 'targets'>,
  { target, configuration }: TargetRef,
): { commands: CommandBehind[]; isParallel: boolean } {
  const root = join(workspace, project.folder);
  const manifest = manifestAt(root, 'package.json');
  // Only the graph knows a target that a plugin infers, or that nx.json fills in.
  const declared =
    project.targets[target] ??
    manifestAt(root, 'project.json').targets?.[target] ??
    manifest.nx?.targets?.[target];
  const { cwd = '.', script = target, parallel } = optionsOf(declared, configuration);
  const expand = (text: unknown) =>
    String(text)
      .replaceAll('{projectRoot}', project.folder || '.')
      .replaceAll('{workspaceRoot}', '.');
  const lines = commandLinesOf(declared, configuration).map((line) => ({
    command: expand(line),
    folder: resolve(workspace, expand(cwd)),
  }));
  const packageScript = lines.length === 0 && manifest.scripts?.[String(script)];
  return {
    commands: packageScript ? [{ command: String(packageScript), folder: root }] : lines,
    isParallel: lines.length > 1 && parallel !== false,
  };
}

function addPackageScripts(found: CommandBehind[], workspace: string): CommandBehind[] {
  for (const { command, folder } of found) {
    if (found.length >= MOST_COMMANDS) break;
    for (const { name, cwd } of scriptNamesIn(command, folder))
      found.push(...packageScripts(name, cwd, workspace));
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
