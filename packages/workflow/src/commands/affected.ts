// The check `affected`: one verdict for the branch, and one for each of its tasks.
import {
  type Examination,
  FORMAT_CHECK,
  joinParts,
  judgeTask,
  keepFailure,
  type NxSite,
  type planAffected,
  runAffected,
  runAgain,
  type SeenRun,
  skipsSyncCheck,
  takeFailure,
  whyUnrunnable,
} from '#checks';
import { InputError } from '#config';
import { diagnose } from '#diagnose';
import { lastProjectGraph, sha256 } from '#disk';
import { failedStageOf } from '#pipeline';
import type { Step } from '../kinds/kind';

type AffectedStep = Step<unknown, ReturnType<typeof planAffected>>;

export async function examineAffected({ all }: { all?: boolean }, step: AffectedStep): Promise<Examination> {
  const { job, site, workspace, context, bound: plan, narrowing = {} } = step;
  const base = all ? undefined : job.base;
  const flags = skipsSyncCheck(site, lastProjectGraph(workspace, context.env)) ? ['--skip-sync'] : [];
  const request = { plan, base, flags, also: narrowing.also };
  const startedAt = Date.now();

  const key = site.ownsEdits
    ? sha256(JSON.stringify([step.tree.takeSnapshot().content, plan, base]))
    : undefined;
  let runs: SeenRun[];
  if (narrowing.tasks) {
    runs = await runAgain(narrowing.tasks, request, site);
    if (key && step.readOnly) noteRepeats(step, key, runs);
  } else {
    const seen = key && !step.readOnly ? takeFailure(step.place, key) : undefined;
    if (seen) context.logger.info('starting from the failures that the last check saw on this tree');
    runs = seen ?? (await runAffected(request, site));
    if (key && step.readOnly) keepFailure(step.place, key, runs);
    const fault = narrowing.also ? undefined : whyUnrunnable(plan, lastProjectGraph(workspace, context.env));
    if (fault) throw new InputError(fault);
    if (runs.every(({ command }) => command === FORMAT_CHECK) && !narrowing.also)
      context.logger.warn(describeIdle(base, step));
  }
  const parts = runs.map((run) => examineRun(run, site, startedAt));
  return joinParts({ command: all ? 'nx run-many' : 'nx affected', cwd: workspace }, parts);
}

export function examineRun(run: SeenRun, site: NxSite, startedAt: number): Examination {
  const { task, isRepeated } = run;
  const judged = judgeTask(run, site);
  const { command, exitCode, output, passed, diagnosis } = judged;
  // Most tasks pass, and nobody reads their digests.
  const digest = passed ? '' : judged.digest;
  const stage = task && !passed ? failedStageOf(task, site, startedAt) : undefined;
  return {
    command,
    exitCode,
    output,
    passed,
    diagnosis,
    digest,
    ...stage,
    isRepeated,
    cwd: site.workspace,
    tasks: task ? [task] : [],
  };
}

/** What a check has run twice, the repair that follows need not. */
function noteRepeats({ place }: AffectedStep, key: string, repeats: SeenRun[]): void {
  const runs = takeFailure(place, key)?.map((first) => {
    const second = repeats.find(({ command }) => command === first.command);
    if (!second) return first;
    const [before, after] = [first, second].map(({ command, exitCode, output }) =>
      diagnose({ command, exitCode, output }),
    );
    const isSame =
      before?.fingerprint === after?.fingerprint && before?.diagnostics.length === after?.diagnostics.length;
    return { ...second, isRepeated: isSame };
  });
  if (runs) keepFailure(place, key, runs);
}

function describeIdle(base: string | undefined, { bound }: AffectedStep): string {
  const targets = bound.groups.flatMap((group) => group.targets).join(', ');
  if (base === undefined) return `No project has a task of ${targets}.`;
  return `No task of ${targets} is affected since ${base.slice(0, 10)}. To check more, pass an earlier --base, or --all.`;
}
