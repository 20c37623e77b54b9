import { readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { NamedAgent } from '#agents';
import { defaultBaseOf, dotenvOf, findBase, refuseBase } from '#checks';
import { type Config, configuration, InputError, listKeysInUse } from '#config';
import { noteSecrets, type Pattern, toPatterns, type Values, withholdKeys } from '#core';
import {
  CONFIG_FILE,
  type GraphProject,
  lastProjectGraph,
  sha256,
  treePath,
  UsageError,
  type WorkspacePaths,
} from '#disk';
import { resolveInputs } from '../fields/inputs';
import { type Definition, definitionsIn, entriesIn, filesOf, useOfBase } from '../file/definition';
import { loadWorkflow } from '../file/load';

/** One workflow for one folder. It is journaled, so its paths start at the workspace's root. */
export interface Job {
  file: string;
  /** The project's root; under `knack run`, the current folder. '' is the workspace's root. */
  folder: string;
  project?: string;
  /** The targets that the project had when the run began. */
  targets?: string[];
  /** The Nx task that it is, which decides its `.env` files. */
  task?: { target: string; configuration?: string };
  /** Where the branch began, if the workflow reads that. It is given as a ref, and prepared as a commit. */
  base?: string;
  /** From `--agent`. */
  agent?: string;
  /** From `--no-instincts`. */
  instincts?: false;
}

/** A job with all that it needs to run, checked. */
export interface PreparedJob {
  job: Job;
  place: WorkspacePaths;
  config: Config;
  definition: Definition;
  inputs: Values;
  /** The job's folder, absolute, and as a path of the tree. */
  folder: string;
  treeFolder: string;
  writes: Pattern[];
  ignoredGlobs: Pattern[];
  /** The variables that its Nx task has from `.env` files. */
  dotenv: Record<string, string>;
  /** The projects as Nx knew them before any edit. It is empty until Nx has first run. */
  graphAtStart: { projects: readonly GraphProject[] };
  /** The edits that it is to check come from another machine. */
  foreign?: boolean;
}

export function jobFor(
  place: WorkspacePaths,
  file: string,
  folder: string,
  rest: Omit<Job, 'file' | 'folder'>,
): Job {
  const fromWorkspace = (path: string) => relative(place.workspace, path).split(sep).join('/');
  return { file: fromWorkspace(file), folder: fromWorkspace(folder), ...rest };
}

/** Throws an `InputError` for whatever would stop the job later. */
export async function prepareJob(
  place: WorkspacePaths,
  job: Job,
  given: Values,
  loaded?: Definition,
): Promise<PreparedJob> {
  const config = configuration().readConfig(place.workspace);
  const definition = loaded ?? (await loadWorkflow(resolve(place.workspace, job.file), place));
  const inputs = resolveInputs(definition.settings.inputs, given, definition.shown);
  job.base = baseOf(definition, job.base, place.workspace);
  const dotenv = job.task ? dotenvOf(place.workspace, { folder: job.folder, ...job.task }) : {};
  for (const values of [inputs, dotenv, ...writtenEnvironments(definition, config)]) noteSecrets(values);
  withholdKeys(listKeysInUse(config, job.agent));
  const folder = join(place.workspace, job.folder);
  const treeFolder = treePath(place.root, folder) ?? '';
  const { writes = ['.'], ignored = [] } = definition.settings;
  const ignoredGlobs = patternsOf(definition, treeFolder, 'ignored', ignored);
  const written = patternsOf(
    definition,
    treeFolder,
    'writes',
    writes.every((glob) => glob.startsWith('!')) && writes.length > 0 ? ['.', ...writes] : writes,
  );
  return {
    job,
    place,
    config,
    definition,
    inputs,
    folder,
    treeFolder,
    writes: [...written, ...ignoredGlobs],
    ignoredGlobs,
    dotenv,
    graphAtStart: { projects: lastProjectGraph(place.workspace) },
  };
}

function baseOf(definition: Definition, given: string | undefined, workspace: string): string | undefined {
  const use = useOfBase(definition);
  if (use === 'none') return undefined;
  const ref = given ?? defaultBaseOf(workspace);
  const commit = findBase(workspace, ref);
  if (!commit && (use === 'needed' || given !== undefined)) refuseBase(workspace, ref);
  return commit;
}

function writtenEnvironments(definition: Definition, { agents }: Config): Values[] {
  const holders = [
    ...definitionsIn(definition).map(({ settings }) => settings),
    ...entriesIn(definition).map(({ spec }) => spec),
    ...Object.values(agents),
  ];
  return holders.map((holder) => {
    const entries = Object.entries(('env' in holder && holder.env) || {});
    return Object.fromEntries(entries.filter(([, value]) => !value.includes('${{')));
  });
}

export function patternsOf(
  definition: Definition,
  folder: string,
  key: string,
  globs: readonly string[],
): Pattern[] {
  try {
    return toPatterns(folder, globs);
  } catch (cause) {
    if (!(cause instanceof UsageError)) throw cause;
    throw new InputError(`${definition.shown}:${definition.lineOf(key.split('.'))}: ${cause.message}`, {
      cause,
    });
  }
}

/** The tasks that may call an agent, each with those agents. Throws an `InputError` for a name that is unknown. */
export function callersOf({
  definition,
  config,
  job,
}: Pick<PreparedJob, 'definition' | 'config'> & { job?: Job }) {
  return entriesIn(definition).flatMap((entry) => {
    const { kind, spec } = entry;
    try {
      const agents = spec.if === false ? [] : (kind.agents?.(spec, { config, agent: job?.agent }) ?? []);
      return agents.length > 0 ? { entry, agents } : [];
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      throw new InputError(`${entry.place}: task "${entry.id}" cannot run: ${cause.message}`, { cause });
    }
  });
}

export function agentsOf(prepared: Parameters<typeof callersOf>[0]): NamedAgent[] {
  return callersOf(prepared).flatMap(({ agents }) => agents);
}

/** The files that define a job, as paths of the tree. */
export function sourcesOf({ definition, place }: PreparedJob): string[] {
  return [...filesOf(definition), join(place.workspace, CONFIG_FILE)].flatMap(
    (file) => treePath(place.root, file) ?? [],
  );
}

export function hashFiles(files: readonly string[]): string {
  return sha256(files.map((file) => sha256(readFileSync(file))).join());
}
