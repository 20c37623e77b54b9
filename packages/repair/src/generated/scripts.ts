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
import { programsIn } from '#diagnose';
import { upFrom } from '#pipeline';
import { type Fixer, FIXER_OPTIONS } from '../state/fixer';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';
import { GENERATES, NO_GENERATOR, RISKY } from './marks';

/** As in "Run `pnpm update-docs`". It gives the name of the script or the target. */
const ADVICE =
  /(?<![>$] )\b(?:(?:npm|pnpm|yarn|bun)(?: run)?|nx(?: run(?:-many -t)?)?) (?:-\S+ )*([\w@/:.-]*\w)/g;
const UPDATES = /(?:^|[:_-])(?:update|sync|write|build)[:_-]|[:_-](?:update|sync|write)$/;

export interface Generator extends Pick<Fixer, 'name' | 'run'> {
  /** Only its name says that it writes the generated files. */
  isGuessed?: boolean;
  /** A check asks for it, and no generated file does. */
  isAskedFor?: boolean;
  /** Git ignores what it writes, so it must run in the user's tree. */
  writesIgnored?: boolean;
  /** The files of the workspace that it runs. They are absolute. */
  listPrograms(): string[];
}

export interface Script extends Generator {
  /** The name of the script or the target alone. */
  key: string;
  listCommands(): string[];
  declares(path: string): boolean;
}

export function mayGenerate({ key }: Script): boolean {
  return (GENERATES.test(key) || UPDATES.test(key)) && !NO_GENERATOR.test(key) && !RISKY.test(key);
}

export function isAdvised({ key, name }: Script, text: string): boolean {
  return [...text.matchAll(ADVICE)].some(([, advised]) => advised === key || name === `nx run ${advised}`);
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
    ...readCommands(() => commandsOf({ command: name, cwd: step.workspace, task }, step)),
    declares: (path) => new Scope(listOutputs(readGraph(step), task)).contains(path),
    async run({ site }) {
      const [[result] = []] = await runTargets([task], site, { args: ['--skip-nx-cache', '--skip-sync'] });
      return { exitCode: Number(result?.status !== 'passed'), output: result?.output };
    },
  };
}

function readPackageScript(key: string, folder: string, step: RepairStep): Script {
  const cwd = join(step.workspace, folder);
  const program = installationAt(cwd, step.workspace)?.manager.program ?? 'npm';
  return {
    name: `${program} run ${key}${folder ? `, in ${folder}` : ''}`,
    key,
    ...readCommands(() => commandsBehind(`npm run ${key}`, cwd, step)),
    declares: () => false,
    run: ({ context }) => context.run([program, 'run', key], { ...FIXER_OPTIONS, cwd }),
  };
}

/** The first command is only the script's name. */
function readCommands(
  list: () => { command: string; folder: string }[],
): Pick<Script, 'listCommands' | 'listPrograms'> {
  return {
    listCommands: () =>
      list()
        .slice(1)
        .map(({ command }) => command),
    listPrograms: () => list().flatMap(({ command, folder }) => programsIn(command, folder)),
  };
}
