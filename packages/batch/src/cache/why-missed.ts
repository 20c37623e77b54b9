// Why a cached target has to work again: what differs from the last result that this machine made or used.
import { version } from '#config';
import { listFiles, readRun, Scope, type Snapshot, type Tree } from '#core';
import {
  hashNamedFiles,
  parentOf,
  readCacheState,
  sha256,
  treePath,
  updateCacheState,
  type WorkspacePaths,
} from '#disk';
import type { CacheMiss, PreparedProject } from '#work';
import { cacheBusterVariable, keyedPatterns, keyPartsOf } from './key';

const REFUSAL = 'refusal';

export function explainMiss(project: PreparedProject, tree: Tree, look: () => Snapshot): CacheMiss {
  const { place } = project.prepared;
  const last = readCacheState(place).lastResults[idOf(project)];
  const base = last && readRun(place.stateDir, last.runId)?.state.base;
  if (!last || !base) return { type: 'first' };

  const { runId } = last;
  const keyed = new Scope(keyedPatterns(project.projectRun, project.prepared));
  const top = treePath(place.root, place.workspace);
  const changed = listFiles(tree.folders.diff(tree.load(base).tree, look().tree)).map(({ path }) => path);
  const values = hashValues(project);
  const differing = Object.keys({ ...last.values, ...values }).filter(
    (name) => values[name] !== last.values[name],
  );
  const what = [
    ...changed.filter((path) => keyed.contains(path)),
    ...differing.filter((name) => name !== REFUSAL),
  ];
  if (what.length > 0) return { type: 'changed', runId, what };
  if (differing.length > 0) return { type: 'refused', runId };

  // Nx hashes parts of a lockfile, of nx.json and of the tools' settings.
  const atTop = changed.filter((path) => parentOf(path) === top);
  return atTop.length > 0 ? { type: 'changed', runId, what: atTop } : { type: 'unchanged', runId };
}

/** Notes runs that began on the tree which a cached result is for. */
export function noteResults(
  place: WorkspacePaths,
  results: [project: PreparedProject, runId: string][],
): void {
  if (results.length === 0) return;
  const entries = results.map(([project, runId]) => [idOf(project), { runId, values: hashValues(project) }]);
  updateCacheState(place, ({ lastResults }) => void Object.assign(lastResults, Object.fromEntries(entries)));
}

/** What is in the key besides files, by the name that a person knows it by. */
function hashValues({ prepared }: PreparedProject): Record<string, string> {
  const { definition, job, place, config, inputs, dotenv } = prepared;
  const { env } = keyPartsOf(definition, job.folder, place, config);
  const values: [string, unknown][] = [
    ['the version of nx-knack', version()],
    ['the base', job.base],
    ['--agent', job.agent],
    ['--instincts', job.instincts],
    [
      'a file that an input names',
      hashNamedFiles(Object.values(inputs), place.workspace, [job.folder]) || undefined,
    ],
    [REFUSAL, readCacheState(place).salts[cacheBusterVariable(job)]?.value],
    ...Object.entries(inputs).map(([name, value]): [string, unknown] => [`the input ${name}`, value]),
    ...env.map((name): [string, unknown] => [`$${name}`, dotenv[name] ?? process.env[name]]),
  ];
  return Object.fromEntries(
    values.map(([name, value]) => [name, sha256(JSON.stringify([value])).slice(0, 8)]),
  );
}

function idOf({ prepared: { job } }: PreparedProject): string {
  return `${job.folder}:${job.file}`;
}
