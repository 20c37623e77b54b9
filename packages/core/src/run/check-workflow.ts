import { UsageError } from '#disk';
import { checkGraph, describeGraphProblem } from './graph';
import type { EngineOptions, EngineWorkflow } from './options';

/** `setTimeout` takes a longer time as 1 ms. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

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
