import { type CheckResult, hasFailed, isBlocked, type NxSite, runCheck, runTargets, withGap } from '#checks';
import { extendContext, type TaskContext } from '#core';
import type { StagePlan } from '../plan/plan';
import type { TargetName } from '../plan/project';
import type { Attempt } from '../report/attempt';
import type { Batch, Pipeline } from './pipeline';

interface TargetRequest extends TargetName {
  project: string;
}

/** What Nx runs for a stage: the project's targets, or the builds that its tools wait for. */
export function targetsOf(plan: StagePlan, { project }: Pipeline): TargetRequest[] {
  if (plan.by === 'targets') return plan.names.map((name) => ({ project: project.name, ...name }));
  const builds = plan.by === 'tools' ? plan.builds : undefined;
  return (builds ?? []).map((name) => ({ project: name, target: 'build' }));
}

/**
 * Gives an attempt for each request, from as few nested Nx as can be. Targets that are `writing` are neither
 * replayed nor stored, and our run holds the tree for them.
 */
export async function attemptTargets(
  requests: TargetRequest[],
  context: TaskContext,
  batch: Batch,
  { writing = false } = {},
): Promise<Attempt[]> {
  const { place, pipelines, parallel, hashedAt } = batch;
  const run: TaskContext['run'] = (command, options) => runCheck(context, command, options);
  // Nx loads the `.env` files of each task that it runs, and the pipeline's own would win over them.
  const loaded = pipelines.flatMap(({ dotenv = {} }) =>
    Object.keys(dotenv).filter((name) => process.env[name] === dotenv[name]),
  );
  const site: NxSite = {
    workspace: place.workspace,
    context: writing ? context : extendContext(context, { run }),
    env: Object.fromEntries(loaded.map((name) => [name, undefined])),
    graphAt: hashedAt,
  };
  // As in CI, whose verdict the pipeline gives. A sync would edit the tree.
  const flags = [`--parallel=${parallel}`, '--skip-sync', ...(writing ? ['--skip-nx-cache'] : [])];
  const results = await runTargets(requests, site, { args: flags });
  context.signal.throwIfAborted();
  return results.map(attemptOf);
}

/** A target that is blocked has the errors of the tasks that it waits for. */
function attemptOf([result, ...dependencies]: CheckResult[]): Attempt {
  if (!result) throw new Error('A pipeline skips no target.');
  if (result.diagnosis) return result;
  const blockers = isBlocked(result) ? dependencies.filter(hasFailed) : [];
  const diagnoses = blockers.flatMap(({ diagnosis }) => diagnosis ?? []);
  const diagnosis = diagnoses[0] && {
    ...withGap(diagnoses[0], 'a target did not run'),
    diagnostics: diagnoses.flatMap(({ diagnostics }) => diagnostics),
    tests: undefined,
  };
  const output = blockers.map((blocker) => `> ${blocker.command}\n\n${blocker.output}`).join('\n');
  return { command: result.command, exitCode: 1, output, durationMs: 0, diagnosis, problem: result.digest };
}
