import { resolve } from 'node:path';
import { importedBy } from '#checks';
import { type Config, version } from '#config';
import type { Pattern, Snapshot, Tree } from '#core';
import {
  bustCache,
  hashNamedFiles,
  isFile,
  isWithin,
  sha256,
  treePath,
  updateCacheState,
  type WorkspacePaths,
} from '#disk';
import type { ProjectRun } from '#work';
import {
  checksWorkspace,
  type Definition,
  definitionsIn,
  filesOf,
  findReads,
  type Job,
  patternsOf,
  type PreparedJob,
  useOfBase,
} from '#workflow';

/** Until then a machine keeps to its own key for a target whose cached result it has refused. */
const BUSTER_DAYS = 7;

/** What a cached result depends on, beyond the project and its dependencies. Paths start at the workspace's root. */
interface KeyParts {
  /** The workflow, what it loads, and the scripts and configuration that its commands or defaults name. */
  files: string[];
  /** Those, and the words of its commands that would join them if such a file were made. */
  candidates: string[];
  /** `writes`, `cache.inputs` and the folders that its commands name. */
  patterns: Pattern[];
  /** The variables that its expressions and commands read. */
  env: string[];
  readsBase: boolean;
  /** It has an `affected` check. */
  checksAll: boolean;
}

export function keyPartsOf(
  definition: Definition,
  folder: string,
  { workspace }: Pick<WorkspacePaths, 'workspace'>,
  config: Config,
): KeyParts {
  const levels = definitionsIn(definition);
  const reads = findReads(definition, { workspace, folder, config });
  const toPaths = (files: string[]) =>
    [...new Set(files)]
      .flatMap((file) => treePath(workspace, file) || [])
      .filter((path) => !/(^|\/)(node_modules|\.git)(\/|$)/.test(path))
      .sort();
  const named = [...reads.words, ...reads.manifests, ...reads.operands, ...reads.programs];
  const candidates = toPaths([...filesOf(definition), ...named, ...importedBy(named)]);
  // Whether a folder of outputs is there differs between machines, and the key must not.
  const folders = toPaths(reads.operands.filter((path) => !isFile(path))).filter(
    (path) => !isWithin(folder, path),
  );
  const extra = levels.flatMap((level) => {
    const { cache } = level.settings;
    return typeof cache === 'object' ? patternsOf(level, folder, 'cache.inputs', cache.inputs) : [];
  });
  const env = levels.flatMap(({ references }) =>
    references.flatMap(([root, name]) => (root === 'env' && name ? name : [])),
  );
  return {
    files: candidates.filter((file) => isFile(resolve(workspace, file))),
    candidates,
    patterns: [
      ...patternsOf(definition, folder, 'writes', definition.settings.writes ?? []),
      ...extra,
      ...(checksWorkspace(definition) ? [{ base: '' }] : []),
      ...folders.map((base): Pattern => ({ base })),
    ].filter(({ negated }) => !negated),
    checksAll: checksWorkspace(definition),
    readsBase: useOfBase(definition) !== 'none',
    env: [...new Set([...env, ...reads.variables])].sort(),
  };
}

/** The paths of the tree that are in a project's cache key. */
export function keyedPatterns(
  { roots }: ProjectRun,
  { definition, job, place, config }: PreparedJob,
): Pattern[] {
  const { files, patterns } = keyPartsOf(definition, job.folder, place, config);
  const workspace = treePath(place.root, place.workspace) ?? '';
  const inTree = (path: string) => [workspace, path].filter(Boolean).join('/');
  return [...[...roots, ...files].map((base): Pattern => ({ base })), ...patterns].map((pattern) => ({
    ...pattern,
    base: inTree(pattern.base),
  }));
}

/** Names a job together with the part of a tree that it depends on. Files at the top, such as a lockfile, count too. */
export function productKey(
  projectRun: ProjectRun,
  prepared: PreparedJob,
  tree: Tree,
  snapshot: Snapshot,
): string {
  const { definition, job, place, config, inputs, dotenv } = prepared;
  const workspace = treePath(place.root, place.workspace) ?? '';
  const entryAt = (path: string) =>
    path ? tree.folders.lookup(snapshot.tree, path) : { type: 'folder', hash: snapshot.tree };
  const top = [...tree.folders.list(entryAt(workspace)?.hash ?? snapshot.tree)].filter(
    ([, { type }]) => type !== 'folder',
  );
  const bases = keyedPatterns(projectRun, prepared).map(({ base }) => base);
  const outermost = bases.filter((base) => !bases.some((other) => other !== base && isWithin(other, base)));
  const env = keyPartsOf(definition, job.folder, place, config).env.map(
    (name) => dotenv[name] ?? process.env[name],
  );
  return sha256(
    JSON.stringify([
      version(),
      job.file,
      job.agent,
      job.base,
      inputs,
      hashNamedFiles(Object.values(inputs), place.workspace, [job.folder]),
      env,
      top,
      outermost.map((base) => entryAt(base)?.hash),
    ]),
  );
}

/** An input of the cached target. Giving it a value is the one way to make Nx pass over a stored result. */
export function cacheBusterVariable({ folder, file }: Pick<Job, 'folder' | 'file'>): string {
  return `KNACK_SALT_${sha256(`${folder}:${file}`).slice(0, 10).toUpperCase()}`;
}

/** The cache buster is the refused result's id, so that machines which refuse the same result share its successor. */
export function refuseResult(place: Pick<WorkspacePaths, 'stateDir' | 'root'>, job: Job, id: string): void {
  updateCacheState(place, (state) => {
    const variable = cacheBusterVariable(job);
    const isInForce = state.salts[variable]?.value === id;
    bustCache(state, variable, isInForce ? sha256(id) : id, BUSTER_DAYS);
    if (!state.rejected.includes(id)) state.rejected.push(id);
  });
}
