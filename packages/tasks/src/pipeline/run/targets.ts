import { CommandError, type CommandResult, describeCommand, type TaskContext } from '#core';
import { nxCommand } from '../../commands/nx';
import { runWithRecovery } from '../../commands/recovery';
import { describeTarget, type TargetName } from '../plan/project';
import type { Attempt } from './attempt';
import { runCheck } from './logged';
import { collectTaskResults, type NxTaskResult } from './task-results';

export interface TargetRequest {
  project: string;
  name: TargetName;
}

export interface NxSettings {
  workspace: string;
  parallel: number;
  /** The targets may write, so Nx must neither replay nor store them, and our run holds the tree. */
  writing?: boolean;
}

/** Runs one target of each of some projects, with one nested Nx for all whose target has the same name. */
export async function runTargets(
  requests: TargetRequest[],
  context: TaskContext,
  settings: NxSettings,
): Promise<Map<string, Attempt>> {
  const attempts = new Map<string, Attempt>();
  for (const described of new Set(requests.map(({ name }) => JSON.stringify(name)))) {
    const batch = requests.filter(({ name }) => JSON.stringify(name) === described);
    const { nx, tasks } = await runMany(batch, context, settings);
    for (const request of batch) attempts.set(request.project, attemptOf(request, nx, tasks));
  }
  return attempts;
}

async function runMany(batch: TargetRequest[], context: TaskContext, settings: NxSettings) {
  const { workspace, parallel, writing } = settings;
  const { target, configuration } = (batch[0] as TargetRequest).name;
  const args = [
    'run-many',
    `--targets=${target}`,
    `--projects=${batch.map(({ project }) => project).join(',')}`,
    `--parallel=${parallel}`,
    ...(configuration ? [`--configuration=${configuration}`] : []),
    ...(writing ? ['--skip-nx-cache'] : []),
  ];
  // One project's failure must not keep the others from their result.
  const { command, options } = nxCommand(workspace, args, { NX_BAIL: undefined });
  const given = { ...options, cwd: workspace };
  const start = () => (writing ? context.run(command, given) : runCheck(context, command, given));
  let nx!: CommandResult;
  const tasks = await collectTaskResults(workspace, args, async () => {
    nx = await runWithRecovery(start, [], { context, workspace }).catch((error: unknown) => {
      if (error instanceof CommandError && !context.signal.aborted) return error.result;
      throw error;
    });
  });
  return { nx, tasks };
}

function attemptOf({ project, name }: TargetRequest, nx: CommandResult, tasks: NxTaskResult[] = []): Attempt {
  const command = describeCommand(['nx', 'run', `${project}:${describeTarget(name)}`]);
  const own = tasks.find((task) => task.project === project && task.target === name.target);
  if (own) {
    const { passed, exitCode, output, durationMs, cached } = own;
    return { command, exitCode: passed ? 0 : exitCode || 1, output, durationMs, cached };
  }
  const failed = tasks.filter(({ passed }) => !passed);
  // Nx failed before any task, or our hook is not registered. All that is known is how the command ended.
  if (failed.length === 0)
    return { command, exitCode: nx.exitCode, output: nx.output, durationMs: nx.metrics.wallMs };
  const ids = failed.map((task) => `${task.project}:${task.target}`);
  return {
    command,
    exitCode: 1,
    output: failed.map(({ output }) => output).join('\n'),
    durationMs: 0,
    problem: `Nx did not start it, because a task that it depends on failed. Failed: ${ids.join(', ')}.`,
  };
}
