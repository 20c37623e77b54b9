import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Spent } from '#agents';
import {
  encodePatch,
  listFiles,
  recallSecrets,
  requireRun,
  type RunResult,
  Scope,
  scrubberFor,
  treeOf,
  workOf,
} from '#core';
import { fileNameOf, listFolder, makeIgnoredFolder, outputFolder } from '#disk';
import { gatherSaid, type Said, spendingOf } from '#work';
import type { Job, PreparedJob } from '#workflow';
import { stepsOf } from '../decisions/promote';
import { markLocalPatch } from './trust';

export const PATCH_FILE = 'patch.json';
const RECORD_VERSION = 1;

/** What a patch says of itself. */
export interface About extends Said {
  runId: string;
  name: string;
  job: Job;
  /** Scrubbed. */
  inputs: Record<string, unknown>;
  /** The files that a sync or an install wrote. */
  derived?: string[];
  spent?: Spent;
  steps?: ReturnType<typeof stepsOf>;
}

/** Writes what Nx will cache: the run's record, its artifacts and, if it edits, its patch. Only the patch is exact. */
export function writeOutputs(prepared: PreparedJob, target: string, result: RunResult): void {
  const { place, job, inputs, definition } = prepared;
  const folder = join(place.workspace, outputFolder(job.folder, target));
  const scrubber = scrubberFor({ ...process.env, ...prepared.dotenv }, inputs);
  rmSync(folder, { recursive: true, force: true });
  makeIgnoredFolder(folder);

  function copy(from: string, to: string): void {
    if (statSync(from).isDirectory())
      return listFolder(from).forEach((name) => copy(join(from, name), join(to, name)));
    const bytes = readFileSync(from);
    mkdirSync(join(to, '..'), { recursive: true });
    writeFileSync(to, isUtf8(bytes) ? scrubber.text(bytes.toString()) : bytes);
  }
  const tasks = result.tasks.map(({ id, status, role, outputs, metrics, artifacts }) => {
    const present = artifacts
      .map((path) => resolve(prepared.folder, path))
      .filter((path) => statSync(path, { throwIfNoEntry: false }));
    const names = present.map((path) => `artifacts/${fileNameOf(id)}/${basename(path)}`);
    present.forEach((path, index) => copy(path, join(folder, names[index] ?? '')));
    return { id, status, role, outputs, metrics, artifacts: names };
  });
  const { runId, name, status, metrics, changes } = result;
  const { spent, agents } = spendingOf(place.stateDir, [runId]);
  const record = scrubber.value({
    version: RECORD_VERSION,
    runId,
    name,
    status,
    inputs,
    tasks,
    metrics,
    changes,
    spent,
    agents,
  });
  writeFileSync(join(folder, 'run.json'), `${JSON.stringify(record, null, 2)}\n`);

  if (definition.settings.edits === false) return;
  const tree = treeOf(place);
  const { state } = requireRun(place.stateDir, runId);
  const { inside } = workOf(tree, state);
  const claimed = new Scope(state.claimed.map((base) => ({ base })));
  const derived = listFiles(inside).flatMap(({ path }) => (claimed.contains(path) ? path : []));
  const about: About = {
    runId,
    name,
    job: { ...job, targets: undefined, task: undefined },
    derived: derived.length > 0 ? derived : undefined,
    inputs: record.inputs,
    spent,
    ...gatherSaid({ state }),
    steps: scrubber.value(stepsOf(result)),
  };
  const patch = encodePatch(tree.objects, inside, about, recallSecrets(tree, { changes: inside }));
  markLocalPatch(place.stateDir, runId, patch);
  writeFileSync(join(folder, PATCH_FILE), patch);
}
