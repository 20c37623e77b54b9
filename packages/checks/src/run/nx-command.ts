// Runs one Nx command to its end, whatever fails, with a result for each of its tasks.
import type { CommandResult } from '#core';
import { readNxOutput } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { explainByStage } from '../judge/failed-stage';
import { judge } from '../judge/judge';
import { findTarget, type Graph, idOf, tasksBefore } from '../nx/graph';
import { collectTaskResults, type TaskMessage } from '../nx/mailbox';
import { describeRef, normalizeTask, type Task } from '../nx/refs';
import { type NxSite, startNx } from '../nx/start';
import { type CheckResult, hasFailed } from '../judge/result';

/** Nx's lists of tasks stand at the end of its output. */
const CONCLUSION_CHARACTERS = 2 ** 20;

export interface NxEnding {
  nx: CommandResult;
  results: CheckResult[];
  /** The exit code follows from those results. If not, Nx itself failed or was cut off. */
  isExplained: boolean;
}

export async function runNxCommand(words: string[], site: NxSite): Promise<NxEnding> {
  const { workspace, context } = site;
  const startedAt = Date.now();
  const unbailed = { ...site, env: { ...site.env, NX_BAIL: undefined } };
  const { result: nx, tasks: messages = readPrintedTasks(nx) } = await collectTaskResults(
    workspace,
    words,
    () => startNx(words, unbailed),
  );
  const graph = lastProjectGraph(workspace, context.env);
  // A task that was ended with its Nx has not failed by itself.
  const ended = messages
    .filter(({ passed }) => passed || !nx.cutOff)
    .map((message) => judgeTask(message, site, graph, startedAt));

  const failures = ended.filter(hasFailed);
  if (failures.length === 0) return { nx, results: ended, isExplained: nx.exitCode === 0 && !nx.cutOff };
  const endedIds = new Set(ended.map(({ id }) => id));
  const blocked = readNxOutput(nx.output.slice(-CONCLUSION_CHARACTERS))
    .unfinished.map((task) => normalizeTask(task, graph))
    .filter((task) => !endedIds.has(commandFor(task)) && !findTarget(graph, task)?.continuous)
    .map((task) => blockTask(task, failures, site));
  return { nx, results: [...ended, ...blocked], isExplained: true };
}

/** For a command that has no tasks to tell of, as when Nx itself fails. */
export function judgeNx(command: string, nx: CommandResult, { workspace, context }: NxSite): CheckResult {
  const exitCode = nx.cutOff ? null : nx.exitCode;
  const output = nx.startError ?? nx.output;
  const printed = { command, cwd: workspace, exitCode, output, durationMs: nx.metrics.wallMs };
  return judge(printed, { workspace, env: context.env });
}

/** The result of a task that did not run, because of some of these failures. */
export function blockTask(task: Task, failures: readonly CheckResult[], site: NxSite): CheckResult {
  const needed = pickNeeded({ task }, failures, lastProjectGraph(site.workspace, site.context.env));
  const blockedBy = (needed.length > 0 ? needed : failures).flatMap((failure) => failure.task ?? []);
  const command = commandFor(task);
  return {
    id: command,
    checks: [],
    command,
    task,
    cwd: site.workspace,
    status: 'blocked',
    blockedBy,
    exitCode: null,
    durationMs: 0,
    output: '',
    digest: `Nx did not start it, because a task that it depends on failed. Failed: ${blockedBy.map(describeRef).join(', ')}.`,
    errors: [],
  };
}

/** The results of the tasks that one depends on, at any depth. */
export function pickNeeded(
  { task, blockedBy = [] }: Pick<CheckResult, 'task' | 'blockedBy'>,
  results: readonly CheckResult[],
  graph: Graph,
): CheckResult[] {
  const needed = new Set([...tasksBefore(graph, task as Task), ...blockedBy].map(idOf));
  return results.filter((result) => result.task && needed.has(idOf(result.task)));
}

export function commandFor(task: Task): string {
  return `nx run ${describeRef(task)}`;
}

function judgeTask(message: TaskMessage, site: NxSite, graph: Graph, startedAt: number): CheckResult {
  const { workspace, context } = site;
  const { passed, output, durationMs, cached } = message;
  const task = normalizeTask(message, graph);
  const exitCode = passed ? 0 : message.exitCode || 1;
  const printed = { command: commandFor(task), task, cwd: workspace, exitCode, output, durationMs, cached };
  const result = judge(printed, { workspace, env: context.env });
  return hasFailed(result) ? explainByStage(result, [task], site, startedAt) : result;
}

/** For when our hook is not registered, or the daemon died before it ran. */
function readPrintedTasks({ output, exitCode }: CommandResult): TaskMessage[] {
  const printed = readNxOutput(output);
  // With no list of failures, a heading does not say how its task ended.
  if (exitCode !== 0 && !printed.concluded) return [];
  const unfinished = new Set(printed.unfinished.map(idOf));
  return printed
    .split()
    .filter((task) => task.failed || !unfinished.has(idOf(task)))
    .map(({ failed, ...task }) => ({ ...task, passed: !failed, exitCode: Number(failed), durationMs: 0 }));
}
