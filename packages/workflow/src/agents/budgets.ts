import { type Allowance, type Limits, SpendingLog } from '#agents';
import { type Budget, InputError, validate } from '#config';
import { requireRun, type TaskContext } from '#core';
import { runFolder } from '#disk';
import { budgetSchema, milliseconds } from '../fields/schemas';
import type { Step } from '../kinds/kind';

/** The budget of the tasks whose ids start with `prefix`: a whole workflow's, or a nested one's. */
export interface WorkflowBudget {
  prefix: string;
  budget?: Budget;
}

export function limitsOf({ time, ...rest }: Budget = {}): Limits {
  return { ...rest, ms: time === undefined ? undefined : milliseconds(time) };
}

/** The runs nested in one that a person started all share its ledger. */
export function spendingLogOf(stateDir: string, runId: string): SpendingLog {
  return new SpendingLog(runFolder(stateDir, outermostOf(runId)));
}

/** The budgets that a task's calls count against. */
export function allowancesOf(
  { context, place, config, budgets }: Step<unknown>,
  own: Budget | undefined,
): Allowance[] {
  const { runId } = context;
  const taskId = taskOf(context);
  // The flag is read from the journal, since as a flag of the nested Nx it would join the cache key.
  const { origin } = requireRun(place.stateDir, outermostOf(runId)).state.header;
  const flagged = (origin as { budget?: Budget } | undefined)?.budget;
  return [
    {
      whose: "the task's",
      limits: limitsOf(own),
      covers: ({ run, task }) => run === runId && task === taskId,
    },
    ...budgets.map(({ prefix, budget }): Allowance => ({
      whose: "the workflow's",
      limits: limitsOf(budget),
      covers: ({ run, task }) => run === runId && task.startsWith(prefix),
    })),
    { whose: "the whole run's", limits: limitsOf({ ...config.budget, ...flagged }), covers: () => true },
  ];
}

/** Reads `usd=2,time=20m`. */
export function parseBudgetFlag(flag: string | undefined): Budget | undefined {
  if (flag === undefined) return undefined;
  const entries = flag.split(',').map((part) => {
    const [, name, value = ''] = /^\s*(\w+)=(.+?)\s*$/.exec(part) ?? [];
    if (!name)
      throw new InputError(`--budget ${flag}: write it as name=value, as in --budget usd=2,time=20m.`);
    return [name, name === 'time' || Number.isNaN(Number(value)) ? value : Number(value)];
  });
  const { value, problems } = validate(budgetSchema, Object.fromEntries(entries));
  if (problems) throw new InputError(problems.map(({ message }) => `--budget: ${message}`).join('\n'));
  return value;
}

function outermostOf(runId: string): string {
  return runId.replace(/\..*/, '');
}

/** The items of a task spend as that task. */
export function taskOf({ taskId }: TaskContext): string {
  return taskId.replace(/\[\d+\]$/, '');
}
