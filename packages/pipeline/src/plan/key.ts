import { realpathSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { InputError, packageRoot } from '#config';
import { describeCommand, optionsOf } from '#disk';
import type { Files } from '../tools/files';
import { settingsOutside } from './config-files';
import type { ToolUse } from './detect';
import { defaultCovers, expandInputs, isExclusion, isInProject, keyOf, WHOLE_PROJECT } from './inputs';
import type { StagePlan } from './plan';
import type { Input, NamedInputs, Project, Target, TargetName } from './project';

/** Users copy this path into their inputs, so moving the script needs an upgrade step. */
const PRINT_VERSIONS = 'dist/packages/pipeline/src/tools/print-versions.js';

export interface KeyedWorkspace {
  files: Files;
  namedInputs: NamedInputs;
  /** The named inputs of each project that has its own. Any of them may be a dependency. */
  overrides: NamedInputs[];
}

/** All that a pipeline's stages read and write. */
export interface Key {
  inputs: Input[];
  outputs: string[];
  /** Why no key can stand for these stages. */
  uncached?: string;
}

export function keyFor(workspace: KeyedWorkspace, project: Project, plans: StagePlan[]): Key {
  const own = plans.flatMap((plan) => (plan.by === 'targets' ? plan.names : []));
  const uses = plans.flatMap((plan) => (plan.by === 'tools' ? plan.uses : []));
  const parts = own.map((name) => keyOfTarget(workspace, project, name, own));
  const { own: defaults } = expandInputs(['default'], namedIn(workspace, project));
  const inputs = [
    ...(uses.length > 0 ? [...defaults, ...inputsOfTools(workspace.files, project, uses)] : []),
    ...parts.flatMap((part) => part.inputs),
  ];
  const goesByBase = plans.some((plan) => plan.by === 'tools' && plan.changedOnly);
  return {
    // Nx applies an exclusion to the whole list, so one stage's would hide files that another reads.
    inputs: distinct([WHOLE_PROJECT, '^default', ...inputs.filter((input) => !isImplied(input))]),
    outputs: [...new Set(parts.flatMap((part) => part.outputs))],
    uncached: goesByBase
      ? 'the files whose format it checks depend on the base branch'
      : parts.find((part) => part.uncached)?.uncached,
  };
}

/** Why a target's cache would be wrong for these stages, if it would. */
export function whyNotCovered(workspace: KeyedWorkspace, project: Project, target: Target, key: Key) {
  if (key.uncached) return key.uncached;
  const given = expandInputs(target.inputs ?? ['default', '^default'], namedIn(workspace, project));
  const narrowing = given.own.find((input) => isExclusion(input) || hasKind(input, 'externalDependencies'));
  if (narrowing) return `its input ${keyOf(narrowing)} may leave out what a stage reads`;
  const held = new Set([...given.own.map(keyOf), ...given.ofDependencies.map((name) => `^${name}`)]);
  const inputs = key.inputs.map(keyOf).filter((input) => !held.has(input));
  if (inputs.length > 0) return `its inputs lack ${inputs.join(', ')}`;
  const written = (target.outputs ?? []).map((output) => interpolate(output, project, {}));
  const outputs = key.outputs.filter((output) => !written.includes(output));
  return outputs.length > 0 ? `its outputs lack ${outputs.join(', ')}` : undefined;
}

/** The settings of a project's tools that lie outside it. */
export function settingsInputs(files: Files, { folder }: Project, uses: ToolUse[]): string[] {
  const paths = new Set(uses.flatMap(({ tool }) => settingsOutside(files, folder, tool)));
  return [...paths].sort().map((path) => `{workspaceRoot}/${path}${path.endsWith('/') ? '**/*' : ''}`);
}

function inputsOfTools(files: Files, project: Project, uses: ToolUse[]): Input[] {
  const script = relative(realpathSync(files.root), join(packageRoot(), PRINT_VERSIONS));
  // Nx runs each distinct command once, so projects that install no tool of their own share one.
  const manifest = posix.join(project.folder, 'package.json');
  const shares = uses.every(
    ({ tool: { language, name, package: listed = name } }) =>
      !language.locks && !language.dependsOn(files, manifest, listed),
  );
  const names = [...new Set(uses.map(({ tool }) => tool.name))].sort();
  const words = ['node', script.replaceAll(sep, '/'), (!shares && project.folder) || '.', ...names];
  return [...settingsInputs(files, project, uses), { runtime: describeCommand(words) }];
}

function keyOfTarget(
  workspace: KeyedWorkspace,
  project: Project,
  name: TargetName,
  stages: TargetName[],
): Key {
  const target = project.targets[name.target] ?? {};
  const options = optionsOf(target, name.configuration);
  const { outputs = [options.outputPath ?? []].flat().map(String), dependsOn = [] } = target;
  const refused = (why: string, inputs: Input[] = []): Key => ({
    inputs,
    outputs: [],
    uncached: `the target ${name.target} ${why}`,
  });
  try {
    const { own, ofDependencies } = expandInputs(
      target.inputs ?? ['default', '^default'],
      namedIn(workspace, project),
    );
    if (!target.cache) return refused('is not cached', own);
    // A hit would neither run such a task nor restore what it writes.
    if (dependsOn.some((need) => !stages.some((stage) => stage.target === need)))
      return refused('depends on other tasks', own);
    // Nx may hash each dependency by only the first such input, so one must stand for all.
    const everywhere = [{}, ...workspace.overrides].map((named) => ({ ...workspace.namedInputs, ...named }));
    const wider = ofDependencies.find((input) => !everywhere.every((named) => defaultCovers(input, named)));
    if (wider) return refused(`reads ^${wider}, which ^default does not cover`, own);
    if (outputs.some(isExclusion)) return refused('excludes some of its outputs', own);
    return { inputs: own, outputs: outputs.flatMap((output) => interpolate(output, project, options) ?? []) };
  } catch (error) {
    if (error instanceof InputError) return refused(`has inputs in which ${error.message}`);
    throw error;
  }
}

/**
 * With no `externalDependencies` Nx hashes them all. The outputs of other stages follow from those stages'
 * inputs.
 */
function isImplied(input: Input): boolean {
  return (
    isExclusion(input) ||
    isInProject(input) ||
    hasKind(input, 'externalDependencies') ||
    hasKind(input, 'dependentTasksOutputFiles')
  );
}

/** An output from the workspace's root. Nx drops one that names an option which is not set. */
export function interpolate(output: string, { name, folder }: Project, options: object): string | undefined {
  const tokens: Record<string, unknown> = {
    workspaceRoot: '.',
    projectRoot: folder || '.',
    projectName: name,
  };
  const valueOf = (token: string) =>
    token.startsWith('options.')
      ? token
          .split('.')
          .slice(1)
          .reduce<unknown>((value, key) => Object(value)[key], options)
      : tokens[token];
  const fill = (text: string) =>
    text.replace(/\{(\w+Root|projectName|options\.[\w.]+)\}/g, (all, token: string) =>
      String(valueOf(token) ?? all),
    );
  // An option may itself hold a token.
  const path = fill(fill(output));
  return path.includes('{options.') ? undefined : `{workspaceRoot}/${path.replace(/^(\.\/)+/, '')}`;
}

function namedIn({ namedInputs }: KeyedWorkspace, project: Project): NamedInputs {
  return { ...namedInputs, ...project.namedInputs };
}

function hasKind(input: Input, kind: string): boolean {
  return typeof input === 'object' && kind in input;
}

function distinct(inputs: Input[]): Input[] {
  return [...new Map(inputs.map((input) => [keyOf(input), input])).values()];
}
