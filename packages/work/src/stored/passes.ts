import { lastChangeToProducts, productsOf, type Snapshot } from '#core';
import { type CacheState, readCacheState, sha256, updateCacheState, type WorkspacePaths } from '#disk';
import { compileFinalChecks, type PreparedJob } from '#workflow';

/** What this machine has seen pass in the user's tree, so that the same checks need not run twice on the same files. */
export class Passes {
  private readonly passedAt = new Map<string, number>();
  private readonly changedAt = new Map<string, number>();

  /** A pass since `trustedSince` is of this very command, and no install of the user's is looked for after it. */
  constructor(
    private readonly place: WorkspacePaths,
    private readonly options: { trustedSince: number },
  ) {
    for (const entry of readCacheState(place).verified) {
      const [key = '', at] = entry.split(':');
      if (at) this.passedAt.set(key, Number(at));
    }
  }

  /** Checks read what git ignores too, so a pass ends with any write to the packages or to a build's output. */
  holds(prepared: PreparedJob, snapshot: Snapshot): boolean {
    const at = this.passedAt.get(keyOf(prepared, snapshot));
    if (at === undefined) return false;
    if (at >= this.options.trustedSince) return true;
    const changedAt = this.changedAt.get(snapshot.id) ?? lastChangeToProducts(this.place.root, snapshot);
    this.changedAt.set(snapshot.id, changedAt);
    return changedAt <= at;
  }

  remember(jobs: readonly PreparedJob[], snapshot: Snapshot): void {
    if (jobs.length > 0)
      updateCacheState(this.place, (state) => jobs.forEach((job) => addPass(state, job, snapshot)));
  }
}

export function addPass(state: CacheState, prepared: PreparedJob, snapshot: Snapshot): void {
  const key = keyOf(prepared, snapshot);
  state.verified = state.verified.filter((entry) => !entry.startsWith(key));
  state.verified.push(`${key}:${Date.now()}`);
}

function keyOf(prepared: PreparedJob, snapshot: Snapshot): string {
  const checks = compileFinalChecks(prepared, []).map(({ fingerprint }) => fingerprint);
  const parts = [snapshot.tree, productsOf(snapshot), prepared.job.folder, checks];
  return sha256(JSON.stringify(parts)).slice(0, 32);
}
