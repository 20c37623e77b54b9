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
import { type PreparedProject, produce } from '../propose/produce';
import { type Proposal, Proposer } from '../propose/proposer';
import { runWork } from '../propose/work';
import type { BatchState } from '../state/batch-state';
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
  private readonly seen = new Set<PreparedProject>();

  constructor(private readonly roster: BatchState) {
    this.proposer = new Proposer(roster);
  }

  async conduct(projects: PreparedProject[]): Promise<void> {
    const { roster, proposer } = this;
    const { options, host } = roster;
    const isNew = (one: PreparedProject) => roster.runsOf(one).length === 0;
    await this.catchUp(projects);
    // Nx is running these targets itself, and hashed them on the tree as it is now, before any edit.
    const direct = projects.filter((one) => one.projectRun.cache?.flags && isNew(one));
    if (options.cachedOnly) await proposer.replay(direct);
    for (const [id, { result, unfit }] of await produce(options.cachedOnly ? [] : direct, options, host))
      if (unfit && (result?.status ?? 'succeeded') === 'succeeded') roster.fail(id, unfit);
    roster.refresh();

    const editing = projects.filter(({ projectRun }) => !projectRun.cache?.flags);
    for (const one of options.cachedOnly ? editing.filter((project) => !roster.isCached(project)) : [])
      roster.fail(one.projectRun.id, 'its workflow cannot be cached, and --cached-only runs nothing');
    for (const stage of stagesOf(editing)) {
      const ready = stage.filter((one) => !roster.notes[one.projectRun.id] && this.mayStart(one));
      await proposer.propose(ready.filter((one) => roster.isCached(one) && isNew(one)));
      await this.finishTogether(ready.filter(({ projectRun }) => !roster.notes[projectRun.id]));
    }
    rememberProducts(roster, editing);
  }

  /** Before any copy is made of the packages, or any result is stored under the lockfile's hash. */
  private async catchUp(projects: PreparedProject[]): Promise<void> {
    const { place, context } = this.roster;
    const checked = projects.find(({ prepared }) => runsChecks(prepared.definition));
    if (!checked) return;
    const { config } = checked.prepared;
    await catchUp(place, { context, installs: config.install !== false, hidden: withoutKeys(config) });
  }

  /**
   * Applies all, and then runs the checks that could wait. If some fail, all are taken out and applied again,
   * with those checks after each, which shows whose edits are at fault. Each round has more suspects, so it ends.
   */
  private async finishTogether(ready: PreparedProject[]): Promise<void> {
    const { roster } = this;
    const mayWait = (one: PreparedProject) =>
      !roster.isCached(one) || one.prepared.definition.settings.approve || mayBePromoted(one.prepared);
    const scope = roster.options.cachedOnly ? 'all' : 'nx';
    const defers = ready.length > 1 && !ready.some(mayWait);
    const suspects = new Set<PreparedProject>();
    for (;;) {
      const watched: PreparedProject[] = [];
      for (const project of ready) {
        const isSuspect = suspects.has(project);
        await this.guarded(project, () => this.finish(project, defers && !isSuspect ? scope : undefined));
        if (
          roster.statusOf(project.projectRun.id) !== 'succeeded' ||
          (await this.breaksAny(project, watched, scope))
        )
          continue;
        if (isSuspect && (await failingAmong([project], scope, roster.context)).size === 0)
          watched.push(project);
      }
      const unchecked = ready.filter((one) => this.awaitsChecks(one));
      const startedAt = performance.now();
      const failing = await failingAmong(unchecked, scope, roster.context);
      if (failing.size === 0) return this.keep(ready, unchecked, performance.now() - startedAt);
      for (const project of failing.keys()) suspects.add(project);
      for (const project of ready.toReversed()) {
        const { run } = this.lastApply(project) ?? {};
        if (run?.state.end?.status === 'succeeded') await roster.rollBack(project, run);
      }
    }
  }

  private async breaksAny(
    project: PreparedProject,
    watched: PreparedProject[],
    scope: Deferral,
  ): Promise<boolean> {
    const [[other, failure] = []] = await failingAmong(watched, scope, this.roster.context);
    const { run } = this.lastApply(project) ?? {};
    if (!other || !failure || !run) return false;
    const message = `with its edits and those of ${other.projectRun.id} together, the latter's check \`${failure.check}\` fails`;
    await this.roster.rollBack(project, run, { message, digest: failure.digest });
    await this.dropWork(project);
    return true;
  }

  /** Does what is left for one member: its work if no cached target did it, then applying its edits. */
  private async finish(project: PreparedProject, deferral?: Deferral): Promise<void> {
    const { projectRun, prepared } = project;
    const { roster } = this;
    const { place, host, notes, options } = roster;
    const { rollback } = options;
    const { approve } = prepared.definition.settings;
    if (notes[projectRun.id]) return;
    if (roster.runsOf(project).length === 0 && !this.proposer.hits.has(projectRun.id) && !projectRun.from) {
      const isolation = chooseIsolation(prepared, false, treeOf(place));
      const proposes = isolation.isolated || !!approve || mayBePromoted(prepared);
      roster.read(
        (await runWork(prepared, { ...isolation, proposes, member: projectRun.id, rollback }, host)).runId,
      );
    }
    const proposal = this.proposalOf(project);
    if (proposal) {
      const verified = !projectRun.from || projectRun.verified;
      const decision = verified ? decisionFor(prepared, proposal.source) : undefined;
      const origin: ApplyOrigin = {
        step: 'apply',
        name: prepared.definition.name,
        ...proposal,
        job: verified ? projectRun.job : undefined,
        member: projectRun.id,
        approve: (approve || !!decision) && !projectRun.from,
        decision,
        deferral: deferredChecks(prepared, deferral).length > 0 ? deferral : undefined,
        overlaps: this.overlapsOf(proposal),
      };
      roster.read(
        (await runApply({ place, origin, prepared: verified ? prepared : undefined, rollback }, host)).runId,
      );
    }
    const { run } = this.lastApply(project) ?? {};
    if (run?.state.end?.status === 'succeeded')
      for (const { path } of run.state.end.changes ?? [])
        this.editors.set(path, [...(this.editors.get(path) ?? []), projectRun.id]);
    else if (run?.state.end?.status === 'rolled-back' && (proposal || !this.seen.has(project)))
      await this.recover(project);
    this.seen.add(project);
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

  private proposalOf(project: PreparedProject): Proposal | undefined {
    const { id, from } = project.projectRun;
    const hit = this.proposer.hits.get(id);
    if (this.proposer.hits.delete(id)) return hit;
    const last = this.roster.runsOf(project).at(-1);
    if (!last) return from === undefined ? undefined : { source: { run: from } };
    const { header, end, error } = last.state;
    const { origin } = this.lastApply(project) ?? {};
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
      project.prepared.definition.settings.edits === false
    )
      return undefined;
    const cached = this.roster.isCached(project) ? { patchId: header.runId, hit: false } : undefined;
    return { source: { run: header.runId }, cached };
  }

  /** Its edits did not stand. If they came from the cache, the work is done anew. */
  private async recover(project: PreparedProject): Promise<void> {
    const { roster, proposer } = this;
    const { run, origin: { cached } = {} } = this.lastApply(project) ?? {};
    if (roster.host.signal.aborted) return;
    await this.dropWork(project);
    if (!cached || roster.options.cachedOnly) return;
    if (cached.hit) {
      proposer.refuse(project, cached.patchId, run?.state.error?.message ?? 'it failed');
      await proposer.propose([project]);
      await this.finish(project);
    } else if (run?.state.results.apply?.status === 'succeeded') {
      refuseResult(roster.place, project.projectRun.job, cached.patchId);
    }
  }

  private async dropWork(project: PreparedProject): Promise<void> {
    const work = this.workOf(project);
    if (work) await this.roster.rollBack(project, work);
  }

  /** These edits are in the tree for good. */
  private keep(ready: PreparedProject[], checked: PreparedProject[], ms: number): void {
    const { place } = this.roster;
    const tree = treeOf(place);
    const rescues = new Set(rescuesOf(tree));
    for (const project of ready) {
      const { run, origin } = this.lastApply(project) ?? {};
      if (run?.state.end?.status !== 'succeeded') continue;
      const names = deferredChecks(project.prepared, origin?.deferral).map(({ kind, spec }) =>
        kind.describe(spec),
      );
      if (checked.includes(project)) markChecked(run, names, ms);
      const { header, restores } = this.workOf(project)?.state ?? {};
      if (header) teachFrom(place, header.runId);
      // All that the work's own restore took out of the tree is back in it.
      const rescue = restores?.[0]?.rescue;
      if (rescue && rescues.has(rescue)) dropRescue(tree, rescue);
    }
  }

  private awaitsChecks(project: PreparedProject): boolean {
    const { run, origin } = this.lastApply(project) ?? {};
    return !!origin?.deferral && run?.state.end?.status === 'succeeded' && !checkedOf(run);
  }

  private lastApply(project: PreparedProject): { run: StoredRun; origin: ApplyOrigin } | undefined {
    const run = this.roster.runsOf(project).at(-1);
    const origin = run && originOf(run);
    return run && origin?.step === 'apply' ? { run, origin } : undefined;
  }

  /** The run of this invocation that made the edits which were last applied. */
  private workOf(project: PreparedProject): StoredRun | undefined {
    const { source } = this.lastApply(project)?.origin ?? {};
    return this.roster
      .runsOf(project)
      .find(({ state }) => source && 'run' in source && state.header.runId === source.run);
  }

  /** With `order: graph` a member builds on its dependencies' edits, and so cannot go on without them. */
  private mayStart(project: PreparedProject): boolean {
    const { roster } = this;
    const { projectRun } = project;
    const unmet = isOrdered(project)
      ? projectRun.needs.filter((id) => roster.statusOf(id) !== 'succeeded')
      : [];
    const failed = unmet.find((id) => !['waiting', 'pending'].includes(roster.statusOf(id)));
    if (failed) roster.fail(projectRun.id, `it needs the edits of ${failed}, which failed`);
    return unmet.length === 0;
  }

  /** A member that cannot even start fails alone. One that leaves a run unfinished has met a fault that stops all. */
  private async guarded(project: PreparedProject, work: () => Promise<void>): Promise<void> {
    const { roster } = this;
    roster.host.signal.throwIfAborted();
    try {
      await work();
    } catch (error) {
      roster.refresh();
      if (roster.host.signal.aborted || roster.runsOf(project).some(({ state }) => !state.end)) throw error;
      roster.fail(project.projectRun.id, messageOf(error));
    }
    roster.host.signal.throwIfAborted();
  }
}
