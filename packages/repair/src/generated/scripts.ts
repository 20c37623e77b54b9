// The workspace's own targets and package scripts, as things that may write a file.
import { join, posix } from 'node:path';
import {
  commandsBehind,
  commandsOf,
  installationAt,
  listOutputs,
  manifestAt,
  ownerOf,
  runTargets,
} from '#checks';
import { Scope } from '#core';
import { upFrom } from '#pipeline';
import { type Fixer, FIXER_OPTIONS } from '../state/fixer';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';

export interface Generator extends Pick<Fixer, 'name' | 'run'> {
  /** Only its name says that it writes the generated files. */
  isGuessed?: boolean;
  /** A check asks for it, and no generated file does. */
  isAskedFor?: boolean;
}

export interface Script extends Generator {
  /** The name of the script or the target alone. */
  key: string;
  /** Folders are absolute. */
  listCommands(): { command: string; folder: string }[];
  declares(path: string): boolean;
}

/** Those of the project that has a path of the workspace, and of the folders above it, the nearest first. Then other projects' targets. */
export function listScripts(path: string, step: RepairStep): { near: Script[]; far: Script[] } {
  const graph = readGraph(step);
  const folders = upFrom(posix.dirname(path).replace(/^\.$/, ''));
  const listTargets = ({ name, targets }: (typeof graph)[number]) =>
    Object.entries(targets).flatMap(([target, { continuous }]) =>
      continuous ? [] : readTarget(name, target, step),
    );
  const near = folders.flatMap((folder) => {
    const project = ownerOf(graph, folder);
    const targets = project?.folder === folder ? listTargets(project) : [];
    const keys = Object.keys(manifestAt(join(step.workspace, folder), 'package.json').scripts ?? {});
    const scripts = keys.filter((key) => !targets.some((target) => target.key === key));
    return [...targets, ...scripts.map((key) => readPackageScript(key, folder, step))];
  });
  return { near, far: graph.filter(({ folder }) => !folders.includes(folder)).flatMap(listTargets) };
}

function readTarget(project: string, target: string, step: RepairStep): Script {
  const task = { project, target };
  const name = `nx run ${project}:${target}`;
  return {
    name,
    key: target,
    listCommands: () => commandsOf({ command: name, cwd: step.workspace, task }, step).slice(1),
    declares: (path) => new Scope(listOutputs(readGraph(step), task)).contains(path),
    async run({ site }) {
      const [[result] = []] = await runTargets([task], site, { args: ['--skip-nx-cache', '--skip-sync'] });
      return { exitCode: Number(result?.status !== 'passed') };
    },
  };
}

function readPackageScript(key: string, folder: string, step: RepairStep): Script {
  const cwd = join(step.workspace, folder);
  const program = installationAt(cwd, step.workspace)?.manager.program ?? 'npm';
  return {
    name: `${program} run ${key}${folder ? `, in ${folder}` : ''}`,
    key,
    listCommands: () => commandsBehind(`npm run ${key}`, cwd, step).slice(1),
    declares: () => false,
    run: ({ context }) => context.run([program, 'run', key], { ...FIXER_OPTIONS, cwd }),
  };
}
