import type { NxSite } from '../nx/start';
import type { TargetResult, TaskRun } from '../nx/targets';
import { ALL_ERRORS, judge, type Judgement } from './judge';
import { locatorFor } from './locator';

/** A task has the verdict that Nx gave it. Its errors are found from the folder that it ran in. */
export function judgeTask(run: TaskRun, { workspace, context }: NxSite): Judgement {
  return judge(run, {
    base: workspace,
    most: ALL_ERRORS,
    locate: locatorFor({ workspace, env: context.env, task: run.task }),
  });
}

/** A target that could not start has the errors of the tasks that it waits for. `told` holds those already in a digest. */
export function judgeTarget(
  result: Exclude<TargetResult, { status: 'absent' }>,
  site: NxSite,
  told = new Set<string>(),
): Judgement {
  if (result.status !== 'blocked') return judgeTask(result.run, site);
  const causes = result.by.map((run) => judgeTask(run, site));
  const [first] = causes as [Judgement];
  const untold = causes.filter(({ command }) => !told.has(command));
  for (const { command } of untold) told.add(command);
  return {
    ...first,
    command: result.command,
    output: causes.map(({ output }) => output).join('\n'),
    diagnosis: {
      ...first.diagnosis,
      diagnostics: causes.flatMap(({ diagnosis }) => diagnosis.diagnostics),
      omitted: causes.reduce((sum, { diagnosis }) => sum + diagnosis.omitted, 0),
      // They are not this target's tests.
      tests: undefined,
    },
    digest: [
      describeBlock(result.by),
      ...untold.map(({ command, digest }) => `$ ${command}\n${digest}`),
    ].join('\n\n'),
  };
}

export function describeBlock(by: TaskRun[]): string {
  const ids = by.map(({ task }) => `${task?.project}:${task?.target}`);
  return `Nx did not start it, because a task that it depends on failed. Failed: ${ids.join(', ')}.`;
}
