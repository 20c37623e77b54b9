// What a workflow's tasks name that no cache key can hold.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Snapshot, Tree } from '#core';
import { isFile, sha256, treePath, updateCacheState } from '#disk';
import { findReads, type PreparedJob } from '#workflow';

/** Programs and devices, which are the machine's and not the work's. */
const OF_THE_SYSTEM =
  /^\/(?:tmp)?$|^\/(?:dev(?!\/shm\/)|proc|sys|usr|bin|sbin|lib\w*|etc|opt|nix|System|Library)(?:\/|$)/;
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

/** Each warning is given once on a machine. A workflow with `cache.inputs` has been thought about, and gets none. */
export function takeKeyWarnings(prepared: PreparedJob, tree: Tree, snapshot: Snapshot): string[] {
  if (typeof prepared.definition.settings.cache === 'object') return [];
  const all = describeUncovered(prepared, tree, snapshot);
  const fresh: string[] = [];
  if (all.length === 0) return fresh;
  updateCacheState(prepared.place, ({ warned }) => {
    for (const warning of all) {
      const id = sha256(warning).slice(0, 16);
      if (warned.includes(id)) continue;
      warned.push(id);
      fresh.push(warning);
    }
  });
  return fresh;
}

function describeUncovered(prepared: PreparedJob, tree: Tree, snapshot: Snapshot): string[] {
  const { definition, place, job, config, folder } = prepared;
  const { workspace } = place;
  const { operands, programs } = findReads(
    definition,
    { workspace, folder: job.folder, config },
    { tasksOnly: true },
  );
  const advise = (problem: string, line: string) =>
    `${problem}, so a change there would replay an old result. If it matters, add to ${definition.shown}: ${line}`;

  const outside = [...operands, ...programs].filter(
    (path) => treePath(workspace, path) === undefined && !OF_THE_SYSTEM.test(path) && existsSync(path),
  );
  const ignored = programs.filter((file) => {
    const path = treePath(place.root, file);
    return path && !INSTALLED.test(path) && isFile(file) && !tree.folders.lookup(snapshot.tree, path);
  });
  const warnings = [
    ...outside.map((path) => advise(`A task names ${path}, which is outside the workspace`, 'cache: false')),
    ...ignored.map((file) =>
      advise(
        `A task runs ${relative(workspace, file)}, which git ignores and Nx does not hash`,
        'cache: { inputs: ["<a glob for its sources>"] }',
      ),
    ),
  ];
  if (job.folder && operands.includes(workspace)) {
    const line = `cache: { inputs: ["${relative(folder, workspace)}/**"] }`;
    warnings.push(advise('A task names the whole workspace, and the cache key has only the project', line));
  }
  return [...new Set(warnings)];
}
