import { UsageError } from '#disk';
import type { RunResult } from '../journal/result';
import { later } from '../later';
import { drive } from '../run/drive';
import { checkGraph, describeGraphProblem } from '../run/graph';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { openInMemory } from './begin';

/** `setTimeout` takes a longer time as 1 ms. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export async function startRun(workflow: EngineWorkflow, options: EngineOptions): Promise<RunResult> {
  checkWorkflow(workflow, options);
  const { stateDir } = options;
  if (stateDir === undefined)
    return openInMemory(workflow, options, (session, signal) => drive(session, workflow, signal));

  const { openRun, moveIntoWorktree, retainAfter } = later();
  return openRun(workflow, { ...options, stateDir }, async (session, signal, base) => {
    const request = options.guard?.worktree;
    const isolate = async () => {
      if (request && base) await moveIntoWorktree(session, request, base, signal);
    };
    const result = await drive(session, workflow, signal, request && isolate);
    retainAfter(session);
    return result;
  });
}

export function checkWorkflow({ name, tasks }: EngineWorkflow, { concurrency = 1 }: EngineOptions): void {
  if (typeof name !== 'string' || !Array.isArray(tasks)) {
    throw new UsageError('A workflow needs a name and a list of tasks: { name: "demo", tasks: [...] }.');
  }
  const fail = (problem: string) => {
    throw new UsageError(`Workflow "${name}": ${problem}`);
  };
  if (!(concurrency >= 1)) fail(`concurrency is ${concurrency}. It must be 1 or more.`);
  (tasks as EngineWorkflow['tasks']).forEach((task, index) => {
    if (typeof task?.id !== 'string' || !task.id) fail(`task number ${index + 1} has no id.`);
    const { id, needs = [], timeoutMs = 1, preconditions = [] } = task;
    if (typeof task.execute !== 'function') fail(`task "${id}" has no execute function.`);
    if (!Array.isArray(needs)) fail(`the needs of task "${id}" must be a list of ids.`);
    if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMEOUT_MS))
      fail(`task "${id}" has a timeoutMs of ${timeoutMs}.`);
    if (preconditions.some((one) => typeof one.check !== 'function')) {
      fail(`each precondition of task "${id}" must be { description, check }.`);
    }
  });
  const problems = checkGraph(tasks);
  if (problems.length > 0) fail(problems.map(describeGraphProblem).join(' '));
}
