import {
  dropRescue,
  messageOf,
  readMemory,
  rescuesOf,
  rollbackStored,
  runFolder,
  scrubberFor,
  type StoredRun,
  type TaskContext,
  treeOf,
  updateMemory,
} from '#core';
import type { Place } from '#store';
import { decisionFor, mayBePromoted } from '../decisions/promote';
import { teachFrom } from '../fix/experience';
import { agentsOf } from '../job';
import { whyUncached } from '../workflow/definition';
import { runApply } from './apply';
import { productKey, refuseResult } from './cache-key';
import { keepPatch, readCachedPatch } from './cached-patch';
import { following } from './follow';
import { isOrdered, stagesOf } from './order';
import { type Notes, runsByMember, statusOfMember } from './members';
import { hasOutput, runCachedTargets } from './nested-nx';
import {
  type ApplyOrigin,
  engineOptions,
  type Host,
  type InvocationOptions,
  maxBytesOf,
  originOf,
} from './origin';
import { type Candidate, produce } from './produce';
import { chooseIsolation, runWork } from './work';

/** How many refused cache hits in a row are passed over before the cache is left out. */
const MOST_REFUSALS = 4;

type Proposal = Pick<ApplyOrigin, 'source' | 'cached'>;

/**
 * Takes the members of one invocation from wherever they stand to their end. All that it needs to know is
 * in their journals, so a resume calls it again.
 */
export class Conductor {
  private readonly hits = new Map<string, Proposal>();
  private readonly refusals = new Map<string, number>();
  private runs = new Map<string, StoredRun[]>();

  constructor(
    private readonly place: Place,
    private readonly options: InvocationOptions,
    private readonly context: TaskContext,
    private readonly host: Host,
    private readonly notes: Notes,
  ) {}

  async conduct(candidates: Candidate[]): Promise<void> {
    const [first] = candidates;
    if (!first) return;
    this.refresh();
    // Nx is running these targets itself, and hashed them on the tree as it is now, before any edit.
    const direct = candidates.filter((one) => one.member.cache?.flags && this.runsOf(one).length === 0);
    for (const [id, { result, unfit }] of await produce(direct, this.options, this.host)) {
      if (unfit && (result?.status ?? 'succeeded') === 'succeeded') this.fail(id, unfit);
    }
    const editing = candidates.filter(({ member }) => !member.cache?.flags);
    for (const stage of stagesOf(editing)) {
      const ready = stage.filter((candidate) => this.mayStart(candidate));
      await this.propose(ready.filter((one) => this.isCached(one) && this.runsOf(one).length === 0));
      for (const candidate of ready) await this.guarded(candidate, () => this.finish(candidate));
    }
    this.rememberProducts(
      editing.filter((one) => this.isCached(one) && this.statusOf(one.member.id) === 'succeeded'),
    );
  }

  /** Has Nx make or replay the patches of some members, all on the same tree. */
  private async propose(candidates: Candidate[], { retried = false } = {}): Promise<void> {
    const { place, context, options } = this;
    const due = options.skipCache ? candidates : this.withoutUpToDate(candidates);
    if (due.length === 0) return;
    const before = new Map(due.map((one) => [one, this.runsOf(one).length]));
    const exhausted = due.some(({ member }) => (this.refusals.get(member.id) ?? 0) >= MOST_REFUSALS);
    const request = {
      args: options.skipCache || exhausted ? ['--skip-nx-cache'] : [],
      env: { NX_PARALLEL: options.parallel?.toString(), ...(retried && { NX_DAEMON: 'false' }) },
    };
    const failure = await following(place.stateDir, context.runId, this.host, () =>
      runCachedTargets(due, context, request),
    );
    this.refresh();

    const again = [];
    const silent = [];
    for (const candidate of due) {
      const runs = this.runsOf(candidate);
      const last = runs.length > (before.get(candidate) ?? 0) ? runs.at(-1) : undefined;
      if (last && !last.state.end) await this.rollBack(candidate, last, 'the process that did the work died');
      else if (last) continue;
      else if (!hasOutput(candidate)) silent.push(candidate);
      else if (!this.takeHit(candidate)) again.push(candidate);
    }
    // For two seconds after a task, Nx's daemon believes that its outputs are still in place.
    if (silent.length > 0 && !retried) await this.propose(silent, { retried: true });
    else
      for (const { member } of silent)
        this.fail(
          member.id,
          `Nx gave no result for ${member.cache?.target}`,
          failure?.result.output.slice(-2000),
        );
    await this.propose(again);
  }

  private takeHit(candidate: Candidate): boolean {
    const { stateDir } = this.place;
    const patch = readCachedPatch(candidate);
    if (patch.fault !== undefined) return (this.refuse(candidate, patch.id, patch.fault), false);
    const source = keepPatch(patch, stateDir, runFolder(stateDir, this.context.runId));
    this.hits.set(candidate.member.id, {
      source,
      cached: { patchId: patch.id, hit: true, saved: patch.spent },
    });
    return true;
  }

  private refuse({ member }: Candidate, patchId: string, reason: string): void {
    this.context.logger.warn(`The cached patch for ${member.id} is not used: ${reason}.`);
    this.refusals.set(member.id, (this.refusals.get(member.id) ?? 0) + 1);
    refuseResult(this.place, member.job, patchId);
  }

  /** Does what is left for one member: its work if no cached target did it, then applying its edits. */
  private async finish(candidate: Candidate): Promise<void> {
    const { member, prepared } = candidate;
    const { place, host } = this;
    const { rollback } = this.options;
    const { approve } = prepared.definition.settings;
    if (this.notes[member.id]) return;
    if (this.runsOf(candidate).length === 0 && !this.hits.has(member.id) && !member.from) {
      const isolation = chooseIsolation(prepared, false, treeOf(place));
      await runWork(
        prepared,
        {
          ...isolation,
          proposes: isolation.isolated || !!approve || mayBePromoted(prepared),
          member: member.id,
          rollback,
        },
        host,
      );
      this.refresh();
    }
    const proposal = this.proposalOf(candidate);
    if (proposal) {
      const verified = !member.from || member.verified;
      const decision = verified ? decisionFor(prepared, proposal.source) : undefined;
      const origin: ApplyOrigin = {
        step: 'apply',
        name: prepared.definition.name,
        ...proposal,
        job: verified ? member.job : undefined,
        member: member.id,
        approve: (approve || !!decision) && !member.from,
        decision,
      };
      await runApply({ place, origin, prepared: verified ? prepared : undefined, rollback }, host);
      this.refresh();
    }
    await this.settle(candidate);
  }

  private proposalOf(candidate: Candidate): Proposal | undefined {
    const { id, from } = candidate.member;
    const hit = this.hits.get(id);
    if (this.hits.delete(id)) return hit;
    const last = this.runsOf(candidate).at(-1);
    if (!last) return from === undefined ? undefined : { source: { run: from } };
    const { header, end } = last.state;
    if (
      end?.status !== 'succeeded' ||
      !header.guard?.proposes ||
      candidate.prepared.definition.settings.edits === false
    )
      return undefined;
    return {
      source: { run: header.runId },
      cached: this.isCached(candidate) ? { patchId: header.runId, hit: false } : undefined,
    };
  }

  /** Draws the consequences of how a member's edits fared when they were applied. */
  private async settle(candidate: Candidate): Promise<void> {
    const [work, apply] = [undefined, ...this.runsOf(candidate)].slice(-2);
    const origin = apply && originOf(apply);
    if (!apply || origin?.step !== 'apply' || this.host.signal.aborted) return;
    const own = 'run' in origin.source && work?.state.header.runId === origin.source.run ? work : undefined;
    const status = apply.state.end?.status;
    if (status === 'succeeded') {
      if (own) teachFrom(this.place, own.state.header.runId);
      // All that the work's own restore took out of the tree is back in it.
      const tree = treeOf(this.place);
      if (own)
        for (const id of rescuesOf(tree, own.state.header.runId))
          if (id === own.state.restores[0]?.rescue) dropRescue(tree, id);
    } else if (status === 'rolled-back') {
      if (own) await rollbackStored(own, engineOptions(this.place, candidate.prepared.config, this.host));
      const applied = apply.state.results.apply?.status === 'succeeded';
      if (origin.cached?.hit) {
        this.refuse(candidate, origin.cached.patchId, apply.state.error?.message ?? 'it failed');
        await this.propose([candidate]);
        await this.finish(candidate);
      } else if (origin.cached && applied) {
        refuseResult(this.place, candidate.member.job, origin.cached.patchId);
      }
    }
    this.refresh();
  }

  /** With `order: graph` a member builds on its dependencies' edits, and so cannot go on without them. */
  private mayStart(candidate: Candidate): boolean {
    const { member } = candidate;
    const unmet = isOrdered(candidate) ? member.needs.filter((id) => this.statusOf(id) !== 'succeeded') : [];
    const failed = unmet.find((id) => !['waiting', 'pending'].includes(this.statusOf(id)));
    if (failed) this.fail(member.id, `it needs the edits of ${failed}, which failed`);
    return unmet.length === 0;
  }

  private withoutUpToDate(candidates: Candidate[]): Candidate[] {
    const { produced } = readMemory(this.place);
    const keys = this.productKeys(candidates.filter(({ member }) => produced[member.id]));
    for (const [id, key] of keys) if (produced[id] === key) this.notes[id] = { upToDate: true };
    return candidates.filter(({ member }) => !this.notes[member.id]);
  }

  private rememberProducts(candidates: Candidate[]): void {
    const onlyOutside = ({ state }: StoredRun) => !!state.end?.outside?.length && !state.end.changes?.length;
    const keys = this.productKeys(
      candidates.filter((one) => !this.runsOf(one).slice(0, 1).some(onlyOutside)),
    );
    if (keys.length > 0)
      updateMemory(this.place, ({ produced }) => void Object.assign(produced, Object.fromEntries(keys)));
  }

  private productKeys(candidates: Candidate[]): [string, string][] {
    const [first] = candidates;
    if (!first) return [];
    const tree = treeOf(this.place);
    const snapshot = tree.snapshot({ maxBytes: maxBytesOf(first.prepared.config) });
    return candidates.map(({ member, prepared }) => [
      member.id,
      productKey(member, prepared, tree, snapshot),
    ]);
  }

  /** A member that cannot even start fails alone. One that leaves a run unfinished has met a fault that stops all. */
  private async guarded(candidate: Candidate, work: () => Promise<void>): Promise<void> {
    this.host.signal.throwIfAborted();
    try {
      await work();
    } catch (error) {
      this.refresh();
      if (this.host.signal.aborted || this.runsOf(candidate).some(({ state }) => !state.end)) throw error;
      this.fail(candidate.member.id, messageOf(error));
    }
    this.host.signal.throwIfAborted();
  }

  private async rollBack({ prepared }: Candidate, run: StoredRun, message: string): Promise<void> {
    await rollbackStored(run, {
      ...engineOptions(this.place, prepared.config, this.host),
      error: { message },
    });
    this.refresh();
  }

  private fail(id: string, message: string, digest?: string): void {
    this.notes[id] = { error: scrubberFor(this.context.env, this.context.inputs).value({ message, digest }) };
  }

  private isCached({ member, prepared }: Candidate): boolean {
    return (
      !!member.cache &&
      !member.from &&
      this.options.rollback !== false &&
      whyUncached(prepared.definition, agentsOf(prepared)) === undefined
    );
  }

  private runsOf({ member }: Candidate): StoredRun[] {
    return this.runs.get(member.id) ?? [];
  }

  private statusOf(id: string) {
    return statusOfMember(this.runs.get(id) ?? [], this.notes[id]);
  }

  private refresh(): void {
    this.runs = runsByMember(this.place.stateDir, this.context.runId);
  }
}
