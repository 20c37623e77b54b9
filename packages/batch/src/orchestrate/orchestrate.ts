import { catchUp } from '#checks';
import { withoutKeys } from '#config';
import { dropRescue, rescuesOf, type StoredRun, treeOf } from '#core';
import { messageOf } from '#disk';
import { teachFrom } from '#repair';
import { runsChecks } from '#workflow';
import { runApply } from '../apply/apply';
import { checkedOf, type Deferral, deferredChecks, failingAmong, markChecked } from '../apply/joint-checks';
import { refuseResult } from '../cache/key';
import { rememberProducts } from '../cache/up-to-date';
import { decisionFor, mayBePromoted } from '../decisions/promote';
import { chooseIsolation } from '../propose/isolation';
import { type Candidate, produce } from '../propose/produce';
import { type Proposal, Proposer } from '../propose/proposer';
import { runWork } from '../propose/work';
import type { Roster } from '../state/batch-state';
import { type ApplyOrigin, originOf } from '../state/origin';
import { readSource } from '../state/source';
import { isOrdered, stagesOf } from './order';

/**
 * Takes the members of one invocation from wherever they stand to their end. All that it needs to know is
 * in their journals, so a resume calls it again.
 */
export class Conductor {
  private readonly proposer: Proposer;
  /** Who has changed each path. */
  private readonly editors = new Map<string, string[]>();
  /** Those that have had a turn, and so have drawn the consequences of an earlier failure. */
  private readonly seen = new Set<Candidate>();

  constructor(private readonly roster: Roster) {
    this.proposer = new Proposer(roster);
  }

  async conduct(candidates: Candidate[]): Promise<void> {
    const { roster, proposer } = this;
    const { options, host } = roster;
    const isNew = (one: Candidate) => roster.runsOf(one).length === 0;
    await this.catchUp(candidates);
    // Nx is running these targets itself, and hashed them on the tree as it is now, before any edit.
    const direct = candidates.filter((one) => one.member.cache?.flags && isNew(one));
    if (options.cachedOnly) await proposer.replay(direct);
    for (const [id, { result, unfit }] of await produce(options.cachedOnly ? [] : direct, options, host))
      if (unfit && (result?.status ?? 'succeeded') === 'succeeded') roster.fail(id, unfit);
    roster.refresh();

    const editing = candidates.filter(({ member }) => !member.cache?.flags);
    for (const one of options.cachedOnly ? editing.filter((candidate) => !roster.isCached(candidate)) : [])
      roster.fail(one.member.id, 'its workflow cannot be cached, and --cached-only runs nothing');
    for (const stage of stagesOf(editing)) {
      const ready = stage.filter((one) => !roster.notes[one.member.id] && this.mayStart(one));
      await proposer.propose(ready.filter((one) => roster.isCached(one) && isNew(one)));
      await this.finishTogether(ready.filter(({ member }) => !roster.notes[member.id]));
    }
    rememberProducts(roster, editing);
  }

  /** Before any copy is made of the packages, or any result is stored under the lockfile's hash. */
  private async catchUp(candidates: Candidate[]): Promise<void> {
    const { place, context } = this.roster;
    const checked = candidates.find(({ prepared }) => runsChecks(prepared.definition));
    if (!checked) return;
    const { config } = checked.prepared;
    await catchUp(place, { context, installs: config.install !== false, hidden: withoutKeys(config) });
  }

  /**
   * Applies all, and then runs the checks that could wait. If some fail, all are taken out and applied again,
   * with those checks after each, which shows whose edits are at fault. Each round has more suspects, so it ends.
   */
  private async finishTogether(ready: Candidate[]): Promise<void> {
    const { roster } = this;
    const mayWait = (one: Candidate) =>
      !roster.isCached(one) || one.prepared.definition.settings.approve || mayBePromoted(one.prepared);
    const scope = roster.options.cachedOnly ? 'all' : 'nx';
    const defers = ready.length > 1 && !ready.some(mayWait);
    const suspects = new Set<Candidate>();
    for (;;) {
      const watched: Candidate[] = [];
      for (const candidate of ready) {
        const isSuspect = suspects.has(candidate);
        await this.guarded(candidate, () => this.finish(candidate, defers && !isSuspect ? scope : undefined));
        if (
          roster.statusOf(candidate.member.id) !== 'succeeded' ||
          (await this.breaksAny(candidate, watched, scope))
        )
          continue;
        if (isSuspect && (await failingAmong([candidate], scope, roster.context)).size === 0)
          watched.push(candidate);
      }
      const unchecked = ready.filter((one) => this.awaitsChecks(one));
      const startedAt = performance.now();
      const failing = await failingAmong(unchecked, scope, roster.context);
      if (failing.size === 0) return this.keep(ready, unchecked, performance.now() - startedAt);
      for (const candidate of failing.keys()) suspects.add(candidate);
      for (const candidate of ready.toReversed()) {
        const { run } = this.lastApply(candidate) ?? {};
        if (run?.state.end?.status === 'succeeded') await roster.rollBack(candidate, run);
      }
    }
  }

  private async breaksAny(candidate: Candidate, watched: Candidate[], scope: Deferral): Promise<boolean> {
    const [[other, failure] = []] = await failingAmong(watched, scope, this.roster.context);
    const { run } = this.lastApply(candidate) ?? {};
    if (!other || !failure || !run) return false;
    const message = `with its edits and those of ${other.member.id} together, the latter's check \`${failure.check}\` fails`;
    await this.roster.rollBack(candidate, run, { message, digest: failure.digest });
    await this.dropWork(candidate);
    return true;
  }

  /** Does what is left for one member: its work if no cached target did it, then applying its edits. */
  private async finish(candidate: Candidate, deferral?: Deferral): Promise<void> {
    const { member, prepared } = candidate;
    const { roster } = this;
    const { place, host, notes, options } = roster;
    const { rollback } = options;
    const { approve } = prepared.definition.settings;
    if (notes[member.id]) return;
    if (roster.runsOf(candidate).length === 0 && !this.proposer.hits.has(member.id) && !member.from) {
      const isolation = chooseIsolation(prepared, false, treeOf(place));
      const proposes = isolation.isolated || !!approve || mayBePromoted(prepared);
      roster.read(
        (await runWork(prepared, { ...isolation, proposes, member: member.id, rollback }, host)).runId,
      );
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
        deferral: deferredChecks(prepared, deferral).length > 0 ? deferral : undefined,
        overlaps: this.overlapsOf(proposal),
      };
      roster.read(
        (await runApply({ place, origin, prepared: verified ? prepared : undefined, rollback }, host)).runId,
      );
    }
    const { run } = this.lastApply(candidate) ?? {};
    if (run?.state.end?.status === 'succeeded')
      for (const { path } of run.state.end.changes ?? [])
        this.editors.set(path, [...(this.editors.get(path) ?? []), member.id]);
    else if (run?.state.end?.status === 'rolled-back' && (proposal || !this.seen.has(candidate)))
      await this.recover(candidate);
    this.seen.add(candidate);
  }

  private overlapsOf({ source }: Proposal): ApplyOrigin['overlaps'] {
    const changes = this.editors.size > 0 ? readSource(this.roster.place, source).changes : [];
    const shared = changes.flatMap(({ path }) => {
      const editors = new Set(
        this.editors.get(path)?.filter((id) => this.roster.statusOf(id) === 'succeeded'),
      );
      return editors.size > 0 ? [[path, [...editors].join(' or ')] as const] : [];
    });
    return shared.length > 0 ? Object.fromEntries(shared) : undefined;
  }

  private proposalOf(candidate: Candidate): Proposal | undefined {
    const { id, from } = candidate.member;
    const hit = this.proposer.hits.get(id);
    if (this.proposer.hits.delete(id)) return hit;
    const last = this.roster.runsOf(candidate).at(-1);
    if (!last) return from === undefined ? undefined : { source: { run: from } };
    const { header, end, error } = last.state;
    const { origin } = this.lastApply(candidate) ?? {};
    // It was taken out with no fault of its own, to be applied again.
    if (origin && !origin.approve && end?.status === 'rolled-back' && !error)
      return {
        source: origin.source,
        cached: origin.cached,
        foreign: origin.foreign,
        derived: origin.derived,
      };
    if (
      end?.status !== 'succeeded' ||
      !header.guard?.proposes ||
      candidate.prepared.definition.settings.edits === false
    )
      return undefined;
    const cached = this.roster.isCached(candidate) ? { patchId: header.runId, hit: false } : undefined;
    return { source: { run: header.runId }, cached };
  }

  /** Its edits did not stand. If they came from the cache, the work is done anew. */
  private async recover(candidate: Candidate): Promise<void> {
    const { roster, proposer } = this;
    const { run, origin: { cached } = {} } = this.lastApply(candidate) ?? {};
    if (roster.host.signal.aborted) return;
    await this.dropWork(candidate);
    if (!cached || roster.options.cachedOnly) return;
    if (cached.hit) {
      proposer.refuse(candidate, cached.patchId, run?.state.error?.message ?? 'it failed');
      await proposer.propose([candidate]);
      await this.finish(candidate);
    } else if (run?.state.results.apply?.status === 'succeeded') {
      refuseResult(roster.place, candidate.member.job, cached.patchId);
    }
  }

  private async dropWork(candidate: Candidate): Promise<void> {
    const work = this.workOf(candidate);
    if (work) await this.roster.rollBack(candidate, work);
  }

  /** These edits are in the tree for good. */
  private keep(ready: Candidate[], checked: Candidate[], ms: number): void {
    const { place } = this.roster;
    const tree = treeOf(place);
    const rescues = new Set(rescuesOf(tree));
    for (const candidate of ready) {
      const { run, origin } = this.lastApply(candidate) ?? {};
      if (run?.state.end?.status !== 'succeeded') continue;
      const names = deferredChecks(candidate.prepared, origin?.deferral).map(({ kind, spec }) =>
        kind.describe(spec),
      );
      if (checked.includes(candidate)) markChecked(run, names, ms);
      const { header, restores } = this.workOf(candidate)?.state ?? {};
      if (header) teachFrom(place, header.runId);
      // All that the work's own restore took out of the tree is back in it.
      const rescue = restores?.[0]?.rescue;
      if (rescue && rescues.has(rescue)) dropRescue(tree, rescue);
    }
  }

  private awaitsChecks(candidate: Candidate): boolean {
    const { run, origin } = this.lastApply(candidate) ?? {};
    return !!origin?.deferral && run?.state.end?.status === 'succeeded' && !checkedOf(run);
  }

  private lastApply(candidate: Candidate): { run: StoredRun; origin: ApplyOrigin } | undefined {
    const run = this.roster.runsOf(candidate).at(-1);
    const origin = run && originOf(run);
    return run && origin?.step === 'apply' ? { run, origin } : undefined;
  }

  /** The run of this invocation that made the edits which were last applied. */
  private workOf(candidate: Candidate): StoredRun | undefined {
    const { source } = this.lastApply(candidate)?.origin ?? {};
    return this.roster
      .runsOf(candidate)
      .find(({ state }) => source && 'run' in source && state.header.runId === source.run);
  }

  /** With `order: graph` a member builds on its dependencies' edits, and so cannot go on without them. */
  private mayStart(candidate: Candidate): boolean {
    const { roster } = this;
    const { member } = candidate;
    const unmet = isOrdered(candidate)
      ? member.needs.filter((id) => roster.statusOf(id) !== 'succeeded')
      : [];
    const failed = unmet.find((id) => !['waiting', 'pending'].includes(roster.statusOf(id)));
    if (failed) roster.fail(member.id, `it needs the edits of ${failed}, which failed`);
    return unmet.length === 0;
  }

  /** A member that cannot even start fails alone. One that leaves a run unfinished has met a fault that stops all. */
  private async guarded(candidate: Candidate, work: () => Promise<void>): Promise<void> {
    const { roster } = this;
    roster.host.signal.throwIfAborted();
    try {
      await work();
    } catch (error) {
      roster.refresh();
      if (roster.host.signal.aborted || roster.runsOf(candidate).some(({ state }) => !state.end)) throw error;
      roster.fail(candidate.member.id, messageOf(error));
    }
    roster.host.signal.throwIfAborted();
  }
}
