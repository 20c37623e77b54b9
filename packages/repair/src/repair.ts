import { AgentError, howToName, type NamedAgent, OverBudget } from '#agents';
import { describeOld, distinctErrors, FORMAT_CHECK, listUnpassed, takePutBack } from '#checks';
import { scrubberFor, type TaskOutcome } from '#core';
import { Suspension } from '#disk';
import { nameSome } from '#terminal';
import { AllAtOnce } from './all-at-once';
import type { Approach, Question } from './approach';
import { Attempts } from './attempts';
import { ByCause } from './causes/by-cause';
import { offerSuppressions } from './causes/suppress-offer';
import { type Judges } from './judge/attempt';
import { applyOffers, describeOffers } from './judge/offers';
import { type CheckedTree, failuresOf, isGreen } from './measure/checked-tree';
import { adviceOn, holdLessons } from './remedies/experience';
import { Honesty } from './judge/honesty';
import { whyHopeless } from './ask/hopeless';
import { measureFirst } from './measure/measure';
import { type Progress, startProgress } from './progress';
import { readProgress } from './stored-progress';
import { readDecline } from './ask/prompt';
import { formatAfterEdit } from './remedies/format';
import type { RepairSettings, RepairStep } from './step';
import { UnpaidMeans } from './unpaid';

/** Makes checks pass: by the cheap means first, then by each agent in turn. Only its own run of the checks decides. */
export class Repair {
  private progress!: Progress;
  private approach!: Approach;
  private honesty!: Honesty;
  private attempts!: Attempts;
  private unpaid!: UnpaidMeans;

  constructor(
    private readonly spec: RepairSettings,
    private readonly step: RepairStep,
  ) {}

  async run(): Promise<TaskOutcome> {
    const { spec, step } = this;
    const { resumption } = step;
    const startedAt = Date.now();
    const first = resumption ? undefined : await measureFirst(step, { tidies: spec.byCause });
    this.progress = first ? startProgress(first.checked) : readProgress(resumption?.carried, step);
    this.approach = new (spec.byCause ? ByCause : AllAtOnce)(this.progress, spec, step);
    if (first && this.passes()) {
      if (first.synced.length > 0) this.progress.fixedBy = '`nx sync`';
      if (first.hasPruned) this.progress.fixedBy = '`eslint --prune-suppressions`';
      return this.succeed(this.progress.fixedBy ? 'fixed' : 'passed');
    }

    if (first) await this.approach.ruleOutChance(startedAt);
    this.honesty = new Honesty(this.progress.start.results, spec.allow ?? [], step);
    const format: Judges['format'] = (before, after) => formatAfterEdit(before, after, spec, step);
    this.attempts = new Attempts(
      this.progress,
      { honesty: this.honesty, approach: this.approach, format },
      step,
    );
    this.unpaid = new UnpaidMeans(this.attempts, spec);
    if (first) await this.unpaid.tryAll();
    const stopped = await this.tryAgents(resumption);
    return this.passes() ? this.succeed(this.progress.fixedBy ? 'fixed' : 'flaky') : this.fail(stopped);
  }

  /** Gives the reason, if it stopped before every attempt was made. */
  private async tryAgents(done: RepairStep['resumption']): Promise<string | undefined> {
    const { progress, step, spec, approach } = this;
    // The question that a person has answered is put again, as it was.
    if (done) progress.attempt--;
    for (; !this.passes(); done = undefined) {
      step.context.signal.throwIfAborted();
      if (!done && (await approach.ruleOutChance())) {
        await this.unpaid.tryAll();
        continue;
      }
      const agent = spec.agents[progress.agent];
      if (!agent || spec.attempts === 0 || failuresOf(progress.now).length === 0) return undefined;
      const question = approach.nextQuestion();
      if (!question) {
        await this.changeAgent();
        continue;
      }
      const hopeless = done ? undefined : whyHopeless(progress.now, step);
      if (hopeless) return hopeless;

      const by = `${agent.name}, attempt ${++progress.attempt}`;
      const before = progress.now;
      const { failure, answer = '' } = await this.ask(agent, by, question, done);
      const reason = readDecline(answer);
      const isIdle = reason !== undefined && step.tree.takeSnapshot().content === progress.now.mark.content;
      const hasKeptEdit = !failure && !isIdle && (await this.attempts.judge(by, 'agent'));
      this.notePutBack(by);
      if (hasKeptEdit) await this.unpaid.learnFrom(before);
      if (reason === undefined) approach.endCall?.();
      else this.decline(by, reason);
      if (failure instanceof OverBudget) return failure.message;
      if (failure?.details.permanent) await this.changeAgent();
      if (hasKeptEdit) await this.unpaid.tryAll();
    }
    return undefined;
  }

  /** The next prompt has this, or the agent would do the same again. */
  private notePutBack(by: string): void {
    const paths = takePutBack(this.step.workspace);
    if (paths.length === 0 || this.passes()) return;
    const outcome = `its changes to ${nameSome(paths)} were put back, as git ignores that and no patch can hold it`;
    this.attempts.note({ by, outcome });
  }

  private decline(by: string, reason: string): void {
    this.attempts.note({ by, outcome: `declined: ${reason}` });
    (this.progress.declines ??= []).push(`${by} declined: ${reason}`);
    this.approach.decline();
  }

  private async changeAgent(): Promise<void> {
    const { progress } = this;
    Object.assign(progress, { agent: progress.agent + 1, attempt: 0 });
    if (!this.spec.agents[progress.agent]) return;
    // The next agent is not left with edits that helped nothing.
    await this.attempts.goTo((progress.now = progress.best));
    this.approach.changeAgent?.();
  }

  /** The edits of an agent that fails are undone. */
  private async ask(
    agent: NamedAgent,
    by: string,
    question: Question,
    done: RepairStep['resumption'],
  ): Promise<{ answer?: string; failure?: AgentError }> {
    const { progress, step } = this;
    const advice = adviceOn(
      question.failures,
      progress.now.mark,
      progress.experience,
      step,
      this.unpaid.refused,
    );
    const ofUpgrade = await step.upgrade?.explain(
      question.errors ?? question.failures.flatMap(({ errors }) => errors),
    );
    const prompt = question.write([ofUpgrade, ...advice, step.renderPrompt()].filter(Boolean).join('\n\n'));
    step.context.logger.info(`asking ${by}${question.topic ? `: ${question.topic}` : ''}`);
    try {
      return { answer: await step.ask(agent, { prompt, files: question.files, done }) };
    } catch (error) {
      if (error instanceof Suspension) error.carried = progress;
      if (!(error instanceof AgentError) || step.context.signal.aborted) throw error;
      const words = [error.message, error.digest?.trim().split('\n').at(-1)].filter(Boolean).join(': ');
      this.attempts.note({ by, outcome: `failed: ${words}`, rescue: await this.attempts.goTo(progress.now) });
      return { failure: error };
    }
  }

  private succeed(outcome: 'passed' | 'flaky' | 'fixed'): TaskOutcome {
    const { now, fixedBy, experience } = this.progress;
    holdLessons(
      outcome === 'fixed' ? experience : { asked: {}, helped: [] },
      now.mark,
      this.step,
      this.progress.learned?.counterExamples,
    );
    const isIdle = now.results.every(({ command }) => command === FORMAT_CHECK);
    const last = {
      passed: isIdle ? 'there was no task to run' : describePass(now),
      flaky: 'flaky, not fixed: the checks passed again with no change',
      fixed: `fixed by ${fixedBy}`,
    };
    return this.ending(
      now,
      { outcome, by: fixedBy, tree: now.ranOn, idle: isIdle || undefined },
      last[outcome],
    );
  }

  /** The tree is left at the best attempt, which the run either keeps, or rolls back and holds as its patch. */
  private async fail(stopped: string | undefined): Promise<TaskOutcome> {
    const { spec, step } = this;
    const { context, config, tree } = step;
    const { best, headline, digest } = this.approach.describeRemainder();
    const hasEdits =
      best.mark.content !== tree.start.content &&
      (spec.byCause || best.mark.content !== this.progress.start.mark.content);
    const mayKeep = hasEdits && spec.keepProgress && !tree.proposes;
    if (mayKeep) await this.attempts.goTo(best);
    else tree.goTo(best.mark);
    const others = mayKeep ? listUnpassed(await step.runOtherChecks()) : [];
    const isPartial = mayKeep && others.length === 0;
    if (isPartial) this.holdMendedLessons(best);
    // An offer joins the run's patch. Where that patch stays in the tree, the offer is held apart, as a rescue.
    const offers = applyOffers(this.progress.offers ?? [], step);
    const offerId = offers.length > 0 && isPartial ? tree.goTo(best.mark, { quietly: true }) : context.runId;

    const isUnstaffed = spec.agents.length === 0 && !spec.hasChosenAgents && failuresOf(best).length > 0;
    const message = [
      `${headline}${stopped ? `: ${stopped}` : ''}.`,
      isUnstaffed && `No agent is named. ${howToName(config)}`,
      others.length > 0 && `No edit is kept, as \`${others[0]?.command}\` fails with them.`,
      isPartial && 'The edits that mended the rest are kept. Run it again to go on from here.',
      spec.keepProgress && (isPartial || !hasEdits) && offerSuppressions(best, step),
      ...(this.progress.declines ?? []),
      offers.length > 0 && offerId && describeOffers(offers, offerId, this.honesty),
      hasEdits &&
        !isPartial &&
        offers.length === 0 &&
        `The best attempt is kept: knack diff ${context.runId}, knack apply ${context.runId}`,
    ];
    const error = { message: message.filter(Boolean).join('\n'), digest };
    const doubtful = offers.length > 0 ? offers.flatMap(({ findings }) => findings) : undefined;
    return {
      ...this.ending(best, {
        outcome: isPartial ? 'partial' : 'failed',
        doubtful,
        declined: this.progress.declines,
      }),
      error,
    };
  }

  private holdMendedLessons({ mark }: CheckedTree): void {
    const { asked, helped } = this.progress.experience;
    const mended = Object.entries(asked).filter(([, { until }]) => until);
    holdLessons(
      { asked: Object.fromEntries(mended), helped },
      mark,
      this.step,
      this.progress.learned?.counterExamples,
    );
  }

  private ending(tree: CheckedTree, outputs: Record<string, unknown>, last?: string): TaskOutcome {
    const { tries } = this.progress;
    const { context } = this.step;
    const old = distinctErrors(tree.results.flatMap((result) => result.old ?? []));
    for (const note of describeOld(old)) context.logger.warn(note);

    const isLastNoNews = outputs.outcome === 'fixed' && tries.at(-1)?.outcome === 'the checks pass';
    const told = (isLastNoNews ? tries.slice(0, -1) : tries).map(
      ({ by, outcome, rescue }) => `${by}: ${outcome}${rescue ? ` (knack diff ${rescue})` : ''}`,
    );
    const own = this.approach.conclude(tree);
    const closing = last && !(outputs.outcome === 'fixed' && own.log.length > 0) ? [last] : [];
    const more = scrubberFor(context.env, context.inputs).value(own);
    return {
      outputs: { ...outputs, ...more.outputs, log: [...told, ...more.log, ...closing] },
      artifacts: this.step.listArtifacts(),
    };
  }

  private passes(): boolean {
    return isGreen(this.progress.now);
  }
}

function describePass({ results }: CheckedTree): string {
  return results.some(({ old }) => old?.length) ? 'nothing new fails' : 'the checks pass already';
}
