// A check as a workflow hands it over, and the one way to run it.
import type { CommandResult, TaskContext, TaskOutcome } from '#core';
import type { Task } from '../nx/refs';
import type { CheckResult } from '../judge/result';
import { type AffectedRequest, runAffected } from '../run/affected';
import { judgeCommand } from '../run/command';
import { runNamedTargets } from '../run/named-targets';
import { type CheckSite, flagsFor } from '../run/site';
import { assignChecks, runTargets } from '../run/targets';

export type CheckPlan =
  | {
      type: 'command';
      run(): Promise<{ result: CommandResult; outcome: TaskOutcome }>;
      exitCodes?: readonly number[];
    }
  | { type: 'targets'; names: string[]; args: string[] }
  | ({ type: 'affected' } & AffectedRequest);

export interface Check {
  name: string;
  /** As a person would type it. */
  script: string;
  /** All that decides how it runs, but for the names of its targets. */
  settings: string;
  /** It gives one result, and no task of Nx. */
  isCommand: boolean;
  /** It can share an Nx with the checks that have its settings. */
  sharesNx: boolean;
  /** The failures that the base has too are left alone. */
  onlyNew?: boolean;
  isDue(): boolean;
  timeoutMs(): number | undefined;
  /** The context may be that of a copy. */
  planIn(context: TaskContext): { plan: CheckPlan; site: CheckSite };
}

/** Checks that run as one, by their index in the round. Several are always of named targets. */
export type Batch = [index: number, check: Check][];

export interface BatchOptions {
  /** Earlier results. Only their tasks run. */
  again?: readonly CheckResult[];
  /** Earlier results. Their tasks run, even if an edit has left them unaffected. */
  owed?: readonly CheckResult[];
  /** When an earlier round began, if nothing has been edited since. */
  unchangedSince?: number;
}

/** A batch in one folder: the run's, or a copy of the base. */
export class BatchRunner {
  readonly site: CheckSite;
  readonly startedAt = Date.now();
  private readonly plans: Map<number, CheckPlan>;
  private readonly firstPlan: CheckPlan;

  constructor(batch: Batch, context: TaskContext) {
    const planned = batch.map(([index, check]) => ({ index, ...check.planIn(context) }));
    const [first] = planned;
    if (!first) throw new Error('A batch has a check.');
    this.site = first.site;
    this.firstPlan = first.plan;
    this.plans = new Map(planned.map(({ index, plan }) => [index, plan]));
  }

  get runsCommand(): boolean {
    return this.firstPlan.type === 'command';
  }

  async run({ again, owed, unchangedSince }: BatchOptions): Promise<CheckResult[]> {
    const { firstPlan: plan, site } = this;
    site.graphAt = unchangedSince;
    if (again?.every(({ task }) => task)) return this.runTasksOf(again);
    if (plan.type === 'targets') return this.runNamed(plan.args);

    const checks = [...this.plans.keys()];
    if (plan.type === 'command') {
      const { result, outcome } = await plan.run();
      return [{ ...judgeCommand(result, site, { exitCodes: plan.exitCodes }), checks, outcome }];
    }
    const owedTasks = (owed ?? again)?.flatMap(({ task }) => task ?? []);
    const results = await runAffected(plan, site, owedTasks);
    return results.map((result) => ({ ...result, checks }));
  }

  /** Runs the tasks of some earlier results, for the checks that needed those. */
  async runTasksOf(earlier: readonly CheckResult[], flags: string[] = []): Promise<CheckResult[]> {
    const { firstPlan: plan, site } = this;
    const args = [...flags, ...flagsFor(site), ...(plan.type === 'targets' ? plan.args : [])];
    const tasks = earlier.map(({ task }) => task as Task);
    return assignChecks(
      await runTargets(tasks, site, { args }),
      earlier.map(({ checks }) => checks),
    );
  }

  private async runNamed(args: string[]): Promise<CheckResult[]> {
    const targets = [...this.plans].flatMap(([index, plan]) =>
      plan.type === 'targets' ? plan.names.map((name) => ({ name, index })) : [],
    );
    const names = targets.map(({ name }) => name);
    return assignChecks(
      await runNamedTargets(names, args, this.site),
      targets.map(({ index }) => [index]),
    );
  }
}
