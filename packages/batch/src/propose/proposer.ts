import { runFolder } from '#disk';
import { refuseResult } from '../cache/key';
import { keepPatch, readCachedPatch } from '../cache/patch';
import { hasOutput, MISS, PROBE_ENV, runCachedTargets } from '../cache/targets';
import { withoutUpToDate } from '../cache/up-to-date';
import type { BatchState } from '../state/batch-state';
import type { ApplyOrigin } from '../state/origin';
import { following } from './follow';
import type { PreparedProject } from './produce';

/** How many refused cache hits in a row are passed over before the cache is left out. */
const MOST_REFUSALS = 4;

export type Proposal = Pick<ApplyOrigin, 'source' | 'cached' | 'foreign' | 'derived'>;

/** Gets patches from Nx: made by a nested run, or replayed from the cache. */
export class Proposer {
  readonly hits = new Map<string, Proposal>();
  private readonly refusals = new Map<string, number>();

  constructor(private readonly roster: BatchState) {}

  /** All of them are made on the same tree. */
  async propose(projects: PreparedProject[], { retried = false } = {}): Promise<void> {
    const { roster } = this;
    const { place, context, options, host } = roster;
    const due = options.skipCache ? projects : withoutUpToDate(roster, projects);
    if (due.length === 0) return;
    if (options.cachedOnly) return this.replay(due);
    const before = new Map(due.map((one) => [one, roster.runsOf(one).length]));
    const exhausted = due.some(({ projectRun }) => (this.refusals.get(projectRun.id) ?? 0) >= MOST_REFUSALS);
    const request = {
      args: options.skipCache || exhausted ? ['--skip-nx-cache'] : [],
      env: { NX_PARALLEL: options.parallel?.toString(), ...(retried && { NX_DAEMON: 'false' }) },
      graphAt: retried ? undefined : options.hashed?.at,
    };
    const failure = await following(place.stateDir, context.runId, host, () =>
      runCachedTargets(due, context, request),
    );
    roster.refresh();

    const again = [];
    const silent = [];
    for (const project of due) {
      const runs = roster.runsOf(project);
      const last = runs.length > (before.get(project) ?? 0) ? runs.at(-1) : undefined;
      if (last && !last.state.end)
        await roster.rollBack(project, last, { message: 'the process that did the work died' });
      else if (last) continue;
      else if (!hasOutput(project)) silent.push(project);
      else if (!this.takeHit(project)) again.push(project);
    }
    // For two seconds after a task, Nx's daemon believes that its outputs are still in place.
    if (silent.length > 0 && !retried) await this.propose(silent, { retried: true });
    else
      for (const { projectRun } of silent)
        roster.fail(
          projectRun.id,
          `Nx gave no result for ${projectRun.cache?.target}`,
          failure?.output.slice(-2000),
        );
    await this.propose(again);
  }

  /** Takes what the cache has. A miss fails, and runs no task. */
  async replay(projects: PreparedProject[]): Promise<void> {
    const { roster } = this;
    const failure = await runCachedTargets(projects, roster.context, { env: PROBE_ENV });
    const output = failure?.output ?? '';
    for (const project of projects) {
      const { id, cache } = project.projectRun;
      if (!hasOutput(project))
        roster.fail(
          id,
          `${cache?.target} is not in the cache, and --cached-only runs nothing`,
          output.includes(MISS) ? undefined : output.slice(-2000),
        );
      else if (cache?.flags) roster.notes[id] = { replayed: true };
      else this.takeHit(project);
    }
  }

  refuse({ projectRun }: PreparedProject, patchId: string, reason: string): void {
    this.roster.context.logger.warn(`The cached patch for ${projectRun.id} is not used: ${reason}.`);
    this.refusals.set(projectRun.id, (this.refusals.get(projectRun.id) ?? 0) + 1);
    refuseResult(this.roster.place, projectRun.job, patchId);
  }

  private takeHit(project: PreparedProject): boolean {
    const { place, context, options } = this.roster;
    const { id } = project.projectRun;
    const patch = readCachedPatch(project);
    if (patch.fault === undefined) {
      const source = keepPatch(patch, place.stateDir, runFolder(place.stateDir, context.runId));
      const cached = { patchId: patch.id, hit: true, saved: patch.spent };
      this.hits.set(id, { source, cached, foreign: patch.foreign || undefined, derived: patch.derived });
    } else if (options.cachedOnly)
      this.roster.fail(id, `the cached patch was refused, and nothing was changed: ${patch.fault}`);
    else this.refuse(project, patch.id, patch.fault);
    return patch.fault === undefined;
  }
}
