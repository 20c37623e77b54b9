// The Nx targets that a workflow names.
import {
  type Examination,
  judgeTarget,
  projectOf,
  readRef,
  runTargets,
  skipsSyncCheck,
  type TargetRef,
  whyUnknown,
} from '#checks';
import { InputError } from '#config';
import { callsIn, plainText } from '#diagnose';
import { type GraphProject, lastProjectGraph } from '#disk';
import { effectOf, failedStageOf, Files } from '#pipeline';
import type { Step } from '../kinds/kind';

const WRITING_NAME = /(^|[:._-])(fix|write|codemod|migrate|rewrite)\b/;
const NO_PROJECT = /^\s*NX\s+Both project and target have to be specified/m;

/** Runs targets in one Nx, and judges each. As a task, a target may be called for its edits. */
export async function examineTargets(
  names: string[],
  step: Step<unknown>,
  { args, asTask }: { args: string[]; asTask: boolean },
): Promise<Examination[]> {
  const { job, place, workspace, context, site } = step;
  const flag = names.find((name) => name.startsWith('-'));
  if (flag) throw new InputError(`"${flag}" is not a target`);
  const graph = lastProjectGraph(place.workspace);
  const own = projectOf(job, graph);
  const refs = names.map((name) =>
    job.targets?.includes(name) ? { project: own, target: name } : readRef(name, own, graph),
  );

  const edits = asTask && refs.some((ref) => isCalledForEdits(ref, args, graph, workspace));
  const skipsSync = skipsSyncCheck(site, graph);
  const flags = [...(edits ? ['--skip-nx-cache'] : []), ...(skipsSync ? ['--skip-sync'] : [])];
  const startedAt = Date.now();
  const results = await runTargets(refs, site, [...flags, ...args]);

  const learned = graph.length === 0 ? lastProjectGraph(workspace, context.env) : [];
  if (learned.length > 0 && site.ownsEdits && step.tree.editsSoFar().length === 0)
    step.graphAtStart.projects = learned;
  // With no graph, a name could not be told from a target that the project lacks.
  const neverStarted = results.flatMap((result) =>
    result.status === 'failed' && !result.run.task ? result.run : [],
  );
  if (neverStarted.length > 0 && graph.length === 0 && lastProjectGraph(place.workspace).length > 0)
    return examineTargets(names, step, { args, asTask });
  if (neverStarted.some(({ output }) => NO_PROJECT.test(plainText(output))))
    throw new InputError(
      'this folder is in no project. Start in a project\'s folder, or write "project:target"',
    );

  // A task's errors are told once, however many targets wait for it.
  const told = new Set(results.flatMap((result) => (result.status === 'failed' ? result.command : [])));
  return results.map((result): Examination => {
    const { ref, command } = result;
    const tasks = ref.project === undefined ? undefined : [{ project: ref.project, target: ref.target }];
    const about = { command, cwd: context.cwd, tasks };
    if (result.status === 'absent') return { ...about, ...examineAbsence(ref, own, step) };
    const judged = judgeTarget(result, site, told);
    const stage =
      result.status === 'failed' && result.run.task
        ? failedStageOf(result.run.task, site, startedAt)
        : undefined;
    const blocked = result.status === 'blocked' && {
      tasks: result.by.flatMap(({ task }) => task ?? []),
      waiting: result.waiting,
    };
    return { ...about, ...judged, ...stage, ...(blocked && { blocked }) };
  });
}

function examineAbsence(ref: TargetRef, own: string | undefined, { job, site, graphAtStart }: Step<unknown>) {
  const { project, target } = ref;
  const wasStored = graphAtStart.projects.some(
    ({ name, targets }) => name === project && Object.hasOwn(targets, target),
  );
  // The stored graph may be older than the run, so it counts only once there are edits.
  const wasThere =
    (project === own && job.targets?.includes(target)) ||
    (wasStored && (!site.ownsEdits || site.tree.takeSnapshot().content !== site.tree.start.content));
  // Skipping it would let an edit make a check pass by taking the check away.
  if (wasThere) {
    const digest = `${project} had the target "${target}" when the run began, and has it no longer.`;
    return { passed: false, exitCode: 1, output: '', digest };
  }
  if (wasStored) graphAtStart.projects = lastProjectGraph(site.workspace, site.context.env);
  const unknown = whyUnknown(ref, lastProjectGraph(site.workspace, site.context.env));
  if (unknown) throw new InputError(unknown);
  site.context.logger.warn(`${project} has no target "${target}", so that was skipped.`);
  return { passed: true, exitCode: 0, output: '', digest: '' };
}

/** A cache hit restores a target's outputs and nothing else, so it would leave the other files unedited. */
function isCalledForEdits(
  ref: TargetRef,
  args: string[],
  graph: readonly GraphProject[],
  workspace: string,
): boolean {
  const project = graph.find(({ name }) => name === ref.project);
  const target = project?.targets[ref.target];
  if (target && !target.cache) return false;
  if ([ref.target, ref.configuration ?? '', ...args].some((word) => WRITING_NAME.test(word))) return true;
  if (!project || !target) return false;
  if (effectOf(new Files(workspace), project, 'lint', ref) === 'writes') return true;
  const purpose = callsIn(`npm run ${JSON.stringify(ref.target)}`)[0]?.category;
  return !target.outputs?.length && (purpose === undefined || purpose === 'format');
}
