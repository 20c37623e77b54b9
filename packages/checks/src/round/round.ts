// A round of checks: what `verify`, `fix`, an agent and the joint checks all run.
import { type EngineCommandOptions, extendContext, type TaskContext } from '#core';
import { groupBy, listDotenvValues, messageOf, Refusal, sha256 } from '#disk';
import { Types } from '#types';
import { checkWithoutIgnoredEdits } from '../ignored/set-aside';
import { shieldCache } from '../nx/keys-in-tests';
import { UnknownTargetError } from '../nx/refs';
import { runPrepared } from '../prepare/prepared-round';
import { type CheckResult, wasKilled } from '../judge/result';
import type { CheckSite } from '../run/site';
import { adoptRewrites, discardByproducts } from './byproducts';
import { type Batch, type BatchOptions, BatchRunner, type Check } from './check';
import { keepFailure, takeFailure } from './last-failure';
import { leaveOldFailures } from './only-new';

interface RoundOptions extends BatchOptions {
  signal?: AbortSignal;
  /** Neither syncs nor installs. */
  asItIs?: boolean;
  /** What the checks are known to have written is discarded. */
  tidies?: boolean;
  /** Called when the tree has been synced and installed, and the checks begin. That can happen twice. */
  onStart?(): void;
}

export class Round {
  /** What the results of a read-only round are kept under. */
  private keptKey?: string;
  /** The workspace's own TypeScript. It costs nothing until it is asked, and whoever asks must see that it is closed. */
  readonly types: Types;

  constructor(
    readonly checks: readonly Check[],
    /** The run's, before any check's own settings. */
    readonly context: TaskContext,
    readonly site: CheckSite,
  ) {
    this.types = new Types(context);
  }

  /** Gives a result for each task and command, and the paths that a sync changed. */
  async run(options: RoundOptions = {}): Promise<{ results: CheckResult[]; synced: string[] }> {
    const runOnce = async () => {
      options.onStart?.();
      const before = options.tidies && this.site.ownsEdits && this.site.tree.takeSnapshot();
      const results = await this.runOrRecall(options);
      if (before) discardByproducts(results, before, this.site);
      if (before) adoptRewrites(results, before, this.site);
      return results;
    };
    const isIdle = this.findBatches(options).length === 0;
    if (this.site.ownsEdits && !isIdle && !options.asItIs) return runPrepared(this.site, runOnce);
    return { results: await runOnce(), synced: [] };
  }

  /** Replaces what a read-only round has kept for the repair that may follow. */
  keep(results: CheckResult[]): void {
    if (this.keptKey) keepFailure(this.site.place, this.keptKey, results);
  }

  /** The id of the result that a check has for a command. */
  identify(index: number, command: string): string {
    return `${this.groupOf(index)} ${command}`;
  }

  private async runOrRecall(options: RoundOptions): Promise<CheckResult[]> {
    const { site, context } = this;
    const key = options.again ? undefined : this.makeKey();
    const kept = key && !site.readOnly ? takeFailure(site.place, key) : undefined;
    if (kept) {
      context.logger.info('starting from the failures that the last check saw on this tree');
      return kept;
    }

    const results = await checkWithoutIgnoredEdits(site, (env, again = options.again) =>
      this.runBatches({ ...options, again }, env),
    );
    if (key && site.readOnly) {
      this.keptKey = key;
      this.keep(results);
    }
    return results;
  }

  /** Only the check of a branch has one. */
  private makeKey(): string | undefined {
    const { site, context } = this;
    const [check, ...otherChecks] = this.checks;
    if (!check?.isDue() || otherChecks.length > 0 || !site.ownsEdits) return undefined;
    if (check.planIn(context).plan.type !== 'affected') return undefined;
    const { content } = site.tree.takeSnapshot();
    return sha256(JSON.stringify([content, listDotenvValues(site.workspace), check.settings, site.job.base]));
  }

  private async runBatches(options: RoundOptions, env: EngineCommandOptions['env']): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const [group, batch] of this.findBatches(options)) {
      const found = await this.runBatch(batch, options, env);
      options.signal?.throwIfAborted();
      results.push(...found.map((result) => ({ ...result, id: this.identify(group, result.command) })));
    }
    return results;
  }

  /** The index of the first check that one can share an Nx with. It is the same whichever checks are due. */
  private groupOf(index: number): number {
    const check = this.checks[index];
    if (!check?.sharesNx) return index;
    return this.checks.findIndex(({ sharesNx, settings }) => sharesNx && settings === check.settings);
  }

  private findBatches({ again }: RoundOptions): [group: number, batch: Batch][] {
    const isWanted = (index: number) => !again || again.some(({ checks }) => checks.includes(index));
    const due = [...this.checks.entries()].filter(([index, check]) => check.isDue() && isWanted(index));
    return [...groupBy(due, ([index]) => this.groupOf(index))];
  }

  private async runBatch(batch: Batch, options: RoundOptions, env: EngineCommandOptions['env']) {
    const { context } = this;
    const checks = batch.map(([, check]) => check);
    const limitMs = checks.reduce((sum, check) => sum + (check.timeoutMs() ?? Infinity), 0);
    const timeout = limitMs === Infinity ? undefined : AbortSignal.timeout(limitMs);
    const signal = AbortSignal.any(
      [context.signal, options.signal, timeout].filter((given) => given !== undefined),
    );
    const sharedEnv = { ...env };
    const run: TaskContext['run'] = (command, given = {}) => {
      const forCheck: EngineCommandOptions = {
        ...given,
        env: { ...given.env, ...sharedEnv },
        signal,
        keepsAllOutput: true,
      };
      return context.run(command, forCheck);
    };
    const limited = extendContext(context, { run, signal });
    const isOfBatch = (result: CheckResult) => batch.some(([index]) => result.checks.includes(index));

    try {
      const runner = new BatchRunner(batch, limited);
      if (checks.some(({ script }) => /\bnx\b/.test(script)))
        Object.assign(sharedEnv, shieldCache(runner.site));
      const found = await runner.run({
        again: options.again?.filter(isOfBatch),
        owed: options.owed?.filter(isOfBatch),
        unchangedSince: options.unchangedSince,
      });
      const isOnlyNew = checks.some(({ onlyNew }) => onlyNew);
      const results = isOnlyNew ? await leaveOldFailures(found, { batch, runner, context: limited }) : found;
      if (!timeout?.aborted) return results;
      const late = `It timed out after ${limitMs / 1000} s.\n`;
      return results.map((result) =>
        wasKilled(result) ? { ...result, digest: late + result.digest } : result,
      );
    } catch (cause) {
      context.signal.throwIfAborted();
      options.signal?.throwIfAborted();
      const message = `the check \`${checks.map(({ name }) => name).join(', ')}\` cannot run: ${messageOf(cause)}`;
      throw cause instanceof UnknownTargetError ? new UnknownTargetError(message) : new Refusal(message);
    }
  }
}
