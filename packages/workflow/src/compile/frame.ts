import { delimiter, join, relative, resolve } from 'node:path';
import {
  type EngineCommandOptions,
  type Environment,
  extendContext,
  noteSecrets,
  type TaskContext,
  type Values,
} from '#core';
import { type Lookup, renderText } from '../expression/evaluate';
import type { StepFields } from '../fields/schemas';
import type { Job } from '../job/prepare';
import { readBranch } from './branch';

/** What a task's expressions and commands see, beyond the run itself. It is JSON, so an undo can keep it. */
export interface Frame {
  job: Pick<Job, 'folder' | 'project' | 'base'>;
  /** Before the id of each task of a nested workflow. */
  prefix: string;
  inputs: Values;
  env: Environment;
  /** From the project's root. */
  cwd: string;
  /** Under `foreach`. */
  item?: string;
}

/** A run starts in its job's folder, in the user's tree or in a copy. */
export function workspaceOf({ job }: Frame, context: TaskContext): string {
  return resolve(context.cwd, relative(resolve('/', job.folder), '/'));
}

export function lookupIn(frame: Frame, context: TaskContext): Lookup {
  return ([root, name = '', ...rest]) => {
    const values: Record<string, () => unknown> = {
      inputs: () => frame.inputs[name],
      tasks: () => context.results[frame.prefix + name],
      item: () => frame.item,
      env: () => frame.env[name] ?? context.env[name],
      project: () => (name === 'root' ? frame.job.folder || '.' : frame.job.project),
      branch: () => readBranch(name, frame.job, workspaceOf(frame, context)),
      workspace: () => workspaceOf(frame, context),
    };
    return rest.reduce(
      (value, key) => (Object.hasOwn(Object(value), key) ? (value as Values)[key] : undefined),
      values[root ?? '']?.(),
    );
  };
}

/** Adds a task's or a workflow's own `env` and `cwd`. */
export function narrow(
  frame: Frame,
  { env = {}, cwd }: Pick<StepFields, 'env' | 'cwd'>,
  context: TaskContext,
): Frame {
  const lookup = lookupIn(frame, context);
  const rendered = Object.entries(env).map(([name, value]) => [name, renderText(value, lookup)] as const);
  noteSecrets(Object.fromEntries(rendered));
  const folder = cwd === undefined ? '.' : renderText(cwd, lookup);
  return {
    ...frame,
    env: { ...frame.env, ...Object.fromEntries(rendered) },
    cwd: relative(context.cwd, resolve(context.cwd, frame.cwd, folder)),
  };
}

/** The context as the task sees it. The workspace's installed tools come first on its PATH, as in an npm script. */
export function contextIn(frame: Frame, context: TaskContext): TaskContext {
  const cwd = resolve(context.cwd, frame.cwd);
  const folders = [cwd, context.cwd, workspaceOf(frame, context)];
  const env = { ...frame.env, ...pathWithTools(folders, { ...context.env, ...frame.env }) };
  const run: TaskContext['run'] = (command, options: EngineCommandOptions = {}) =>
    context.run(command, {
      ...options,
      cwd: resolve(cwd, options.cwd ?? '.'),
      env: { ...env, ...options.env },
    });
  return extendContext(context, { cwd, env: { ...context.env, ...env }, inputs: frame.inputs, run });
}

/** The PATH of an environment, with the tools that are installed in some folders first. */
export function pathWithTools(folders: string[], env: Readonly<Environment> = process.env): Environment {
  const key = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const bins = new Set(folders.map((folder) => join(folder, 'node_modules/.bin')));
  return { [key]: [...bins, env[key]].filter(Boolean).join(delimiter) };
}
