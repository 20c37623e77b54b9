// A round of checks: what `verify`, `fix`, an agent and the joint checks all run.
import { type CheckResult, type Examination, type RoundOptions, runPrepared, type RunSite } from '#checks';
import { type EngineCommandOptions, extendContext, type TaskContext } from '#core';
import { messageOf } from '#disk';
import type { CheckEntry } from '../file/definition';
import type { Step } from '../kinds/kind';
import { withoutOldFailures } from './at-base';

/** A check of a workflow, ready to run. */
export interface WorkflowCheck extends Pick<CheckResult, 'name' | 'script'> {
  entry: CheckEntry;
  isDue(): boolean;
  timeoutMs(): number | undefined;
  stepIn(context: TaskContext): Step;
}

export class Round {
  constructor(
    readonly checks: readonly WorkflowCheck[],
    private readonly context: TaskContext,
    /** Absent where the run owns no edits, and so can neither sync nor install for them. */
    private readonly site?: RunSite,
  ) {}

  /** Gives a result for each check, and the paths that a sync changed. */
  async run(options: RoundOptions = {}): Promise<{ results: CheckResult[]; synced: string[] }> {
    const once = () => {
      options.onStart?.();
      return this.runOnce(options);
    };
    const due = this.checks.some((check, index) => isWanted(check, index, options));
    if (this.site && due && !options.asItIs) return runPrepared(this.site, once);
    return { results: await once(), synced: [] };
  }

  private async runOnce(options: RoundOptions): Promise<CheckResult[]> {
    const found = new Map<WorkflowCheck, Examination[]>();
    const due = this.checks.filter((check, index) => isWanted(check, index, options));
    for (const batch of batchesOf(due)) {
      const examinations = await this.examine(batch, options);
      options.signal?.throwIfAborted();
      for (const check of batch)
        found.set(check, examinations.splice(0, targetsOf(check.entry)?.length ?? 1));
    }
    return this.checks.map((check) => resultOf(check, found.get(check) ?? [], this.context.cwd));
  }

  private async examine(
    batch: WorkflowCheck[],
    { signal: outer, repeats, tasks, also }: RoundOptions,
  ): Promise<Examination[]> {
    const { context } = this;
    const [first] = batch as [WorkflowCheck];
    const limitMs = batch.reduce((sum, check) => sum + (check.timeoutMs() ?? Infinity), 0);
    const timeout = limitMs === Infinity ? undefined : AbortSignal.timeout(limitMs);
    const signal = AbortSignal.any([context.signal, outer, timeout].filter((one) => one !== undefined));
    const run: TaskContext['run'] = (command, options = {}) => {
      const stoppable: EngineCommandOptions = { ...options, signal };
      return context.run(command, stoppable);
    };
    const limited = extendContext(context, { run, signal });
    const step = first.stepIn(limited);
    step.narrowing = { tasks, also };
    step.site.graphAt = repeats;

    const { kind, spec } = first.entry;
    const joined = targetsOf(first.entry)
      ? { ...spec, nx: batch.flatMap(({ entry }) => targetsOf(entry) ?? []) }
      : spec;
    try {
      if (!kind.check) throw new Error(`A ${kind.key} cannot be part of a round.`);
      const found = await kind.check(joined, step);
      const examinations = spec.onlyNew ? await withoutOldFailures(found, first, step, limited) : found;
      const late = `It timed out after ${limitMs / 1000} s.\n`;
      const isLate = ({ exitCode }: Examination) => exitCode === null && timeout?.aborted;
      return examinations.map((one) => (isLate(one) ? { ...one, digest: late + one.digest } : one));
    } catch (error) {
      context.signal.throwIfAborted();
      outer?.throwIfAborted();
      throw {
        message: `the check \`${batch.map(({ name }) => name).join(', ')}\` cannot run: ${messageOf(error)}`,
      };
    }
  }
}

/** Equal for the Nx checks that one Nx can run together. Any other check has none. */
export function batchKeyOf({ kind, spec }: CheckEntry): string | undefined {
  const {
    nx,
    id,
    before,
    description,
    if: condition,
    ...settings
  } = spec as CheckEntry['spec'] & { nx?: string[] };
  return kind.key === 'nx' ? JSON.stringify(settings) : undefined;
}

function isWanted(check: WorkflowCheck, index: number, { only }: RoundOptions): boolean {
  return (only?.(index) ?? true) && check.isDue();
}

function batchesOf(checks: WorkflowCheck[]): WorkflowCheck[][] {
  const batches = new Map<unknown, WorkflowCheck[]>();
  for (const check of checks) {
    const key = batchKeyOf(check.entry) ?? check;
    batches.set(key, [...(batches.get(key) ?? []), check]);
  }
  return [...batches.values()];
}

function targetsOf({ spec }: CheckEntry): string[] | undefined {
  return (spec as { nx?: string[] }).nx;
}

/** A check of several targets has the facts of the first that failed, and the digests of all that did. */
function resultOf({ name, script }: WorkflowCheck, all: Examination[], cwd: string): CheckResult {
  const failed = all.filter(({ passed }) => !passed);
  const telling = failed[0] ?? all[0];
  if (!telling) return { name, script, cwd, passed: true, exitCode: 0, output: '', digest: '' };
  const { command, ...facts } = telling;
  if (facts.parts) return { ...facts, name, script };
  const told = (failed.length > 0 ? failed : all).map((one) => `$ ${one.command}\n${one.digest}`.trimEnd());
  return {
    ...facts,
    name,
    script,
    tasks: facts.tasks && all.flatMap(({ tasks = [] }) => tasks),
    old: all.flatMap(({ old = [] }) => old),
    digest: told.join('\n\n'),
  };
}
