import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { z } from 'zod';
import type { Host } from '#checks';
import {
  decodePatch,
  listFiles,
  rescuesOf,
  type RunResult,
  storeContents,
  type StoredRun,
  Tree,
  treeOf,
  type Values,
  writeChanges,
} from '#core';
import { sha256, treePath, UsageError, type WorkspacePaths } from '#disk';
import {
  type EditSource,
  findRun,
  originOf,
  type ProjectRun,
  readPatchText,
  readSource,
  runsByProject,
} from '#work';
import { type Job, prepareJob } from '#workflow';
import { runApply } from '../apply/apply';
import { isLocalPatch } from '../cache/trust';
import { invoke } from '../orchestrate/invocation';

interface ApplyRequest {
  place: WorkspacePaths;
  cwd: string;
  /** A run, a rescue or a patch file. Default: the latest run. */
  given?: string;
  verify: boolean;
  inputs: Values;
}

interface Offer {
  name: string;
  source: EditSource;
  /** Set where the edits passed this job's checks, which then run again. A failed attempt is known not to. */
  job?: Job;
  inputs?: Values;
  projectRun?: ProjectRun;
  foreign?: boolean;
}

const aboutSchema = z.object({
  name: z.string(),
  job: z.object({ file: z.string(), folder: z.string(), project: z.string().optional() }),
  inputs: z.record(z.string(), z.unknown()),
});

/** Applies a proposed patch, a failed run's attempt, or what a restore took away. */
export async function applyGiven(request: ApplyRequest, host: Host): Promise<RunResult> {
  const { place, verify } = request;
  const offers = offersOf(request);
  const [only] = offers;
  if (only && offers.length === 1) {
    const job = verify ? only.job : undefined;
    const prepared = job && (await prepareJob(place, job, { ...only.inputs, ...request.inputs }));
    return runApply(
      {
        place,
        origin: { step: 'apply', name: only.name, source: only.source, job, foreign: only.foreign },
        prepared,
      },
      host,
    );
  }
  const members = offers.flatMap(({ projectRun, source, job }) =>
    projectRun && 'run' in source
      ? { ...projectRun, cache: undefined, from: source.run, verified: verify && !!job }
      : [],
  );
  const inputs = Object.fromEntries(
    offers.map((offer) => [offer.projectRun?.id ?? '', { ...offer.inputs, ...request.inputs }]),
  );
  return invoke({ name: 'apply', place, members, inputs, options: {} }, host);
}

/** Writes the files of some edits to an empty folder, for when they no longer fit the tree. Gives their paths. */
export function extractGiven(request: ApplyRequest, into: string): string[] {
  const { place } = request;
  const folder = resolve(request.cwd, into);
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new UsageError(`${into} is not empty. Name a new folder.`);
  const all = offersOf(request).map(({ source }) => readSource(place, source));
  mkdirSync(folder, { recursive: true });
  const tree = new Tree(place.stateDir, place.root, folder);
  return all.flatMap((edits) => {
    storeContents(tree, edits);
    const present = edits.changes.filter(({ after }) => after).map(({ path, after }) => ({ path, after }));
    const [obstacle] = writeChanges(tree, present);
    if (obstacle) throw new Error(`${obstacle.path} could not be written: ${obstacle.reason}`);
    return listFiles(present).map(({ path }) => path);
  });
}

function offersOf({ place, cwd, given }: ApplyRequest): Offer[] {
  if (given !== undefined && rescuesOf(treeOf(place)).includes(given))
    return [{ name: 'rescue', source: { rescue: given } }];
  if (given?.includes('-rescue-'))
    throw new UsageError(`There is no rescue "${given}" in this working tree.`);
  if (given !== undefined && (existsSync(resolve(cwd, given)) || /[/\\]|\.(json|patch|diff)$/.test(given))) {
    return [offerOfFile(place, resolve(cwd, given), given)];
  }
  const run = findRun(place, given);
  const origin = originOf(run);
  const byProject = runsByProject(run.stateDir, run.state.header.runId);
  const offers =
    origin?.step === 'invocation'
      ? origin.members.flatMap((projectRun) =>
          (byProject.get(projectRun.id) ?? []).slice(-1).map((last) => ({ last, projectRun })),
        )
      : [{ last: run, projectRun: undefined }];
  const open = offers
    .filter(({ last }) => !isInTree(last))
    .map(({ last, projectRun }) => ({ ...offerOfRun(last), projectRun }));
  const useful = open.filter(({ source }) => readSource(run, source).changes.length > 0);
  if (useful.length === 0)
    throw new UsageError(`Run ${run.state.header.runId} has no edits that are not in the tree already.`);
  return useful;
}

function isInTree({ state }: StoredRun): boolean {
  return state.end?.status === 'succeeded' && !state.header.guard?.proposes;
}

function offerOfRun(run: StoredRun): Offer {
  const { header, error } = run.state;
  const origin = originOf(run);
  const job = origin && origin.step !== 'invocation' && !error && run.state.end ? origin.job : undefined;
  return {
    name: header.name,
    source: origin?.step === 'apply' ? origin.source : { run: header.runId },
    job,
    inputs: header.inputs,
    foreign: origin?.step === 'apply' ? origin.foreign : undefined,
  };
}

function offerOfFile(place: WorkspacePaths, file: string, shown: string): Offer {
  const text = readPatchText(file);
  const source = { file: relative(place.stateDir, file), hash: sha256(text) };
  const told: unknown = decodePatch(text, shown).about;
  const { data: maker } = z.object({ runId: z.string().regex(/^[\w.-]{1,100}$/) }).safeParse(told);
  const foreign = !maker || !isLocalPatch(place.stateDir, maker.runId, text);
  const { data: about } = aboutSchema.safeParse(told);
  if (!about) return { name: 'patch', source, foreign };
  // Loading a workflow can run code, and a patch is untrusted: it may name only a workflow of this workspace.
  const isHere = [about.job.file, about.job.folder].every(
    (path) => treePath(place.workspace, resolve(place.workspace, path)) !== undefined,
  );
  if (!isHere || !/(workflow\.[cm]?[jt]s|\.ya?ml|\.json)$/.test(about.job.file)) {
    throw new UsageError(
      `${shown} was refused, and nothing was changed: "${about.job.file}" is not a workflow of this workspace.`,
    );
  }
  return { ...about, source, foreign };
}
