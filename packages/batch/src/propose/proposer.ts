import { runFolder } from '#disk';
import { refuseResult } from '../cache/key';
import { keepPatch, readCachedPatch } from '../cache/patch';
import { hasOutput, MISS, PROBE_ENV, runCachedTargets } from '../cache/targets';
import { withoutUpToDate } from '../cache/up-to-date';
import type { Roster } from '../state/batch-state';
import type { ApplyOrigin } from '../state/origin';
import { following } from './follow';
import type { Candidate } from './produce';

/** How many refused cache hits in a row are passed over before the cache is left out. */
const MOST_REFUSALS = 4;

export type Proposal = Pick<ApplyOrigin, 'source' | 'cached' | 'foreign' | 'derived'>;

/** Gets patches from Nx: made by a nested run, or replayed from the cache. */
export class Proposer {
  readonly hits = new Map<string, Proposal>();
  private readonly refusals = new Map<string, number>();

  constructor(private readonly roster: Roster) {}

  /** All of them are made on the same tree. */
  async propose(candidates: Candidate[], { retried = false } = {}): Promise<void> {
    const { roster } = this;
    const { place, context, options, host } = roster;
    const due = options.skipCache ? candidates : withoutUpToDate(roster, candidates);
    if (due.length === 0) return;
    if (options.cachedOnly) return this.replay(due);
    const before = new Map(due.map((one) => [one, roster.runsOf(one).length]));
    const exhausted = due.some(({ member }) => (this.refusals.get(member.id) ?? 0) >= MOST_REFUSALS);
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
    for (const candidate of due) {
      const runs = roster.runsOf(candidate);
      const last = runs.length > (before.get(candidate) ?? 0) ? runs.at(-1) : undefined;
      if (last && !last.state.end)
        await roster.rollBack(candidate, last, { message: 'the process that did the work died' });
      else if (last) continue;
      else if (!hasOutput(candidate)) silent.push(candidate);
      else if (!this.takeHit(candidate)) again.push(candidate);
    }
    // For two seconds after a task, Nx's daemon believes that its outputs are still in place.
    if (silent.length > 0 && !retried) await this.propose(silent, { retried: true });
    else
      for (const { member } of silent)
        roster.fail(member.id, `Nx gave no result for ${member.cache?.target}`, failure?.output.slice(-2000));
    await this.propose(again);
  }

  /** Takes what the cache has. A miss fails, and runs no task. */
  async replay(candidates: Candidate[]): Promise<void> {
    const { roster } = this;
    const failure = await runCachedTargets(candidates, roster.context, { env: PROBE_ENV });
    const output = failure?.output ?? '';
    for (const candidate of candidates) {
      const { id, cache } = candidate.member;
      if (!hasOutput(candidate))
        roster.fail(
          id,
          `${cache?.target} is not in the cache, and --cached-only runs nothing`,
          output.includes(MISS) ? undefined : output.slice(-2000),
        );
      else if (cache?.flags) roster.notes[id] = { replayed: true };
      else this.takeHit(candidate);
    }
  }

  refuse({ member }: Candidate, patchId: string, reason: string): void {
    this.roster.context.logger.warn(`The cached patch for ${member.id} is not used: ${reason}.`);
    this.refusals.set(member.id, (this.refusals.get(member.id) ?? 0) + 1);
    refuseResult(this.roster.place, member.job, patchId);
  }

  private takeHit(candidate: Candidate): boolean {
    const { place, context, options } = this.roster;
    const { id } = candidate.member;
    const patch = readCachedPatch(candidate);
    if (patch.fault === undefined) {
      const source = keepPatch(patch, place.stateDir, runFolder(place.stateDir, context.runId));
      const cached = { patchId: patch.id, hit: true, saved: patch.spent };
      this.hits.set(id, { source, cached, foreign: patch.foreign || undefined, derived: patch.derived });
    } else if (options.cachedOnly)
      this.roster.fail(id, `the cached patch was refused, and nothing was changed: ${patch.fault}`);
    else this.refuse(candidate, patch.id, patch.fault);
    return patch.fault === undefined;
  }
}
