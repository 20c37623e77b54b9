import type { Host } from '#checks';
import { configuration, InputError } from '#config';
import {
  childrenOf,
  enclosingRun,
  type EngineOptions,
  type EngineWorkflow,
  isResumable,
  requireRun,
  resumeStored,
  type RunResult,
  scrubberFor,
  startRun,
  type StoredRun,
  type Values,
} from '#core';
import { messageOf, type WorkspacePaths } from '#disk';
import {
  engineOptions,
  type FileRequest,
  type InvocationOrigin,
  type Notes,
  originOf,
  type PreparedProject,
  type ProjectRun,
  runsByProject,
  statusOfInvocation,
  statusOfProject,
} from '#work';
import { compileWorkflow, prepareJob, refuseUnknownTargets } from '#workflow';
import { describeFailure } from '../failures/describe';
import { produce } from '../propose/produce';
import { BatchState } from '../state/batch-state';
import { orchestrate } from './orchestrate';
import { resumeNestedRun, type Resumption } from './resume-nested';

export interface Invocation extends Omit<InvocationOrigin, 'step'> {
  name: string;
  place: WorkspacePaths;
  /** The inputs given to each project, by its id. */
  inputs: Record<string, Values>;
}

/** Runs several projects as one run, which holds the tree while the runs nested in it do the work. */
export async function invoke(invocation: Invocation, host: Host): Promise<RunResult> {
  const { workflow, options } = await invocationFor(invocation, host);
  return startRun(workflow, options);
}

/** An invocation with one member, for a workflow file whose edits must be proposed first. */
export function invokeFile(
  { projectRun, prepared }: PreparedProject,
  { rollback, inputs, budget }: FileRequest,
  host: Host,
): Promise<RunResult> {
  return invoke(
    {
      name: prepared.definition.name,
      place: prepared.place,
      members: [projectRun],
      inputs: { [projectRun.id]: inputs },
      options: { rollback },
      budget,
    },
    host,
  );
}

export async function resumeInvocation(
  run: StoredRun,
  origin: InvocationOrigin,
  place: WorkspacePaths,
  how: Resumption,
  host: Host,
) {
  const { name, inputs: stored, withheld } = run.state.header;
  const inputs: Invocation['inputs'] = {};
  for (const [key, value] of Object.entries(stored)) {
    const [projectRun, input] = [key.slice(0, key.lastIndexOf(' ')), key.slice(key.lastIndexOf(' ') + 1)];
    const given = how.inputs?.[input];
    if (given === undefined && withheld.includes(key)) {
      throw new InputError(
        `The input "${input}" looked like a secret and was not stored. Give it again: --input ${input}=...`,
      );
    }
    (inputs[projectRun] ??= {})[input] = given ?? value;
  }
  const options = { ...origin.options, rollback: how.rollback, hashed: undefined };
  const built = await invocationFor({ ...origin, options, name, place, inputs }, host, how);
  return resumeStored(run, built.workflow, built.options);
}

/**
 * If this process is the nested Nx of an invocation, does its projects' work as runs of that invocation,
 * which reads them and does the reporting. Gives, for each project, why Nx must not store its result.
 */
export async function produceIfNested(
  invocation: Invocation,
  host: Host,
): Promise<Map<string, string | undefined> | undefined> {
  const { stateDir, root } = invocation.place;
  const parent = enclosingRun(stateDir, root, process.env.KNACK_RUN_ID);
  const origin = parent === undefined ? undefined : originOf(requireRun(stateDir, parent));
  if (origin?.step !== 'invocation') return undefined;

  const { projects, notes } = await prepareProjects(invocation);
  const outerIds = new Map(
    origin.members.map(({ id, job, cache }) => [`${job.project}:${cache?.target}`, id]),
  );
  const renamed = projects.map(({ projectRun, prepared }) => ({
    projectRun: { ...projectRun, id: outerIds.get(projectRun.id) ?? projectRun.id },
    prepared,
  }));
  const products = await produce(renamed, { ...invocation.options, nested: true }, host);
  const faults = invocation.members.map(({ id }) => {
    const { result, unfit } = products.get(outerIds.get(id) ?? id) ?? {};
    const failure = result?.status === 'succeeded' ? undefined : (result?.error?.message ?? 'not run');
    return [id, notes[id]?.error?.message ?? (unfit && describeFailure(unfit).message) ?? failure] as const;
  });
  return new Map(faults);
}

/** Prepares each project. One that is at fault gets a note, and spoils no other. */
export async function prepareProjects({
  place,
  members,
  inputs,
}: Pick<Invocation, 'place' | 'members' | 'inputs'>) {
  const projects: PreparedProject[] = [];
  const notes: Notes = {};
  for (const projectRun of members) {
    try {
      const prepared = await prepareJob(place, projectRun.job, inputs[projectRun.id] ?? {});
      if (!projectRun.from) compileWorkflow(prepared, { isolated: false });
      if (!projectRun.from && projectRun.job.project) refuseUnknownTargets(prepared);
      projects.push({ projectRun, prepared });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes[projectRun.id] = { error: { message: scrubberFor(process.env, {}).text(messageOf(error)) } };
    }
  }
  return { projects, notes };
}

async function invocationFor(
  invocation: Invocation,
  outer: Host,
  how?: Resumption,
): Promise<{ workflow: EngineWorkflow; options: EngineOptions }> {
  const { name, place, members, options, budget } = invocation;
  const { projects, notes } = await prepareProjects(invocation);
  const [fault] = Object.values(notes);
  // A project with unfinished work cannot be passed over.
  if (how && fault) throw new InputError(fault.error?.message);

  const workflow: EngineWorkflow = {
    name,
    tasks: [
      {
        id: 'nx',
        // Every resume repeats a check, and the orchestration finds its own way from the journals.
        role: 'check',
        async execute(context) {
          const host = {
            ...outer,
            signal: context.signal,
            env: { ...outer.env, KNACK_RUN_ID: context.runId },
          };
          if (how) await resumeNestedRuns(invocation, context.runId, how, host);
          await orchestrate(new BatchState(place, options, context, host, notes), projects);
          return { outputs: { notes } };
        },
      },
    ],
    conclude(runId) {
      const runs = runsByProject(place.stateDir, runId);
      const statuses = members.map(({ id }) => statusOfProject(runs.get(id) ?? [], notes[id]));
      const failed = members.filter(
        (_, index) => !['succeeded', 'waiting', 'pending'].includes(statuses[index] ?? ''),
      );
      const error =
        failed.length > 0 ? { message: `${failed.map(({ id }) => id).join(', ')} failed` } : undefined;
      return { status: statusOfInvocation(statuses), error };
    },
  };
  const origin: InvocationOrigin = { step: 'invocation', members: members.map(storable), options, budget };
  const flat = Object.entries(invocation.inputs).flatMap(([id, values]) =>
    Object.entries(values).map(([key, value]) => [`${id} ${key}`, value]),
  );
  const config = configuration().readConfig(place.workspace);
  return {
    workflow,
    options: {
      ...engineOptions(place, config, outer),
      cwd: place.workspace,
      group: true,
      origin,
      inputs: Object.fromEntries(flat) as Values,
      rollback: options.rollback,
    },
  };
}

/** What was cut off comes first, since it may have left the tree half edited. */
async function resumeNestedRuns(
  { place, inputs }: Invocation,
  runId: string,
  how: Resumption,
  host: Host,
): Promise<void> {
  const open = childrenOf(place.stateDir, runId).filter(
    ({ state }) =>
      isResumable(state) && (how.approve || state.end?.status !== 'waiting' || state.suspended.size > 0),
  );
  for (const run of open.toSorted((a, b) => Number(!!a.state.end) - Number(!!b.state.end))) {
    const origin = originOf(run);
    if (origin?.step !== 'work' && origin?.step !== 'apply') continue;
    host.signal.throwIfAborted();
    await resumeNestedRun(
      run,
      origin,
      place,
      { ...how, inputs: origin.job && inputs[origin.member ?? ''] },
      host,
    );
  }
}

/** The user's flags may hold a secret, and a resume has no use for them. */
function storable(projectRun: ProjectRun): ProjectRun {
  return projectRun.cache?.flags ? { ...projectRun, cache: { ...projectRun.cache, flags: [] } } : projectRun;
}
