import { AgentError, howToName, type NamedAgent, OverBudget } from '#agents';
import { installEdits, noteInstalls } from '#checks';
import { scrubberFor, type TaskOutcome } from '#core';
import { Suspension } from '#disk';
import { adviceOn, holdLessons, noteHarm } from './experience';
import { Honesty } from './honesty';
import { whyHopeless } from './hopeless';
import { type Editor, judgeAttempt } from './judge-attempt';
import { measure, repeatFailures, warnOfFlaky } from './measure';
import { type Progress, startProgress } from './progress';
import { promptFor, relevantFiles, type Try } from './prompt';
import { remediesFor } from './remedies';
import { compareTrees, failuresOf, type CheckedTree } from './checked-tree';
import type { RepairSettings, RepairStep } from './step';

const ATTEMPTS = 3;

/** Makes checks pass: by the cheap means first, then by each agent in turn. Only its own run of the checks decides. */
export class Repair {
  private progress!: Progress;
  private honesty!: Honesty;

  constructor(
    private readonly spec: RepairSettings,
    private readonly step: RepairStep,
  ) {}

  async run(): Promise<TaskOutcome> {
    const { resumption } = this.step;
    if (resumption) {
      this.progress = resumption.carried as Progress;
    } else {
      const startedAt = Date.now();
      const { checked, synced } = await measure(this.step);
      if (failuresOf(checked).length === 0) {
        this.progress = { ...startProgress(checked), fixedBy: synced.length > 0 ? '`nx sync`' : undefined };
        return this.succeed(synced.length > 0 ? 'fixed' : 'passed');
      }
      this.progress = startProgress(await repeatFailures(this.step, checked, startedAt));
    }
    this.honesty = new Honesty(this.progress.start.verdicts, this.spec.allow ?? [], this.step);
    if (!resumption) await this.tryRemedies();
    const stopped = await this.tryAgents(resumption);
    return this.passes() ? this.succeed(this.progress.fixedBy ? 'fixed' : 'flaky') : this.fail(stopped);
  }

  private async tryRemedies(): Promise<void> {
    const { progress, step } = this;
    const tried = new Set<string>();
    const next = () =>
      remediesFor(failuresOf(progress.now), this.spec, step).find(({ name }) => !tried.has(name));
    for (let remedy = next(); remedy; remedy = next()) {
      tried.add(remedy.name);
      await remedy.apply();
      step.context.signal.throwIfAborted();
      // A remedy that is named may work on ignored files, as an install does.
      const { name, instinct } = remedy;
      const mayHaveHelped = this.spec.fixers || instinct || remedy.installs;
      if (!mayHaveHelped && step.tree.takeSnapshot().content === progress.now.mark.content) continue;
      const before = progress.now;
      await this.judge(instinct ? name : `\`${name}\``, instinct ? 'instinct' : 'fixer');
      if (instinct && progress.now === before) noteHarm(instinct, step);
      else if (instinct) progress.experience.helped.push(instinct);
      // One fixer's work may need another's that has had its turn.
      if (compareTrees(progress.now, before) < 0)
        [...tried].forEach((other) => other !== name && tried.delete(other));
    }
  }

  /** Gives the reason, if it stopped before every attempt was made. */
  private async tryAgents(done: RepairStep['resumption']): Promise<string | undefined> {
    const { progress, step, spec } = this;
    for (; !this.passes(); done = undefined) {
      if (!done && progress.attempt >= (spec.attempts ?? ATTEMPTS)) {
        Object.assign(progress, { agent: progress.agent + 1, attempt: 0 });
        // The next agent is not left with edits that helped nothing.
        if (this.spec.agents[progress.agent]) await this.goTo((progress.now = progress.best));
      }
      const agent = this.spec.agents[progress.agent];
      if (!agent || spec.attempts === 0) return undefined;
      const hopeless = done ? undefined : whyHopeless(failuresOf(progress.now), step);
      if (hopeless) return hopeless;
      if (!done) progress.attempt++;
      const by = `${agent.name}, attempt ${progress.attempt}`;
      try {
        await this.ask(agent, by, done);
      } catch (error) {
        if (error instanceof Suspension) error.carried = progress;
        if (!(error instanceof AgentError) || step.context.signal.aborted) throw error;
        const words = [error.message, error.digest?.trim().split('\n').at(-1)].filter(Boolean).join(': ');
        this.note({ by, outcome: `failed: ${words}`, rescue: await this.goTo(progress.now) });
        if (error instanceof OverBudget) return error.message;
        if (error.details.permanent) progress.attempt = Infinity;
        continue;
      }
      if (await this.judge(by, 'agent')) await this.tryRemedies();
    }
    return undefined;
  }

  private async ask(agent: NamedAgent, by: string, done: RepairStep['resumption']): Promise<void> {
    const { progress, step } = this;
    const failures = failuresOf(progress.now);
    const files = relevantFiles(failures, step);
    const more = [...adviceOn(failures, progress.now.mark, progress.experience, step), step.renderPrompt()]
      .filter(Boolean)
      .join('\n\n');
    const prompt = promptFor(failures, files, progress.tries, more, step);
    step.context.logger.info(`asking ${by}`);
    await step.ask(agent, { prompt, files, done });
  }

  /** Keeps or undoes what has just been tried, and says whether it kept an edit. */
  private async judge(by: string, editor: Editor): Promise<boolean> {
    const { progress, step } = this;
    const { now } = progress;
    const judgement = await judgeAttempt(editor, progress, this.honesty, step);
    const { diff } = judgement;
    if (judgement.type === 'refused') {
      this.note({ by, diff, outcome: judgement.reason, rescue: await this.goTo(now) });
      return false;
    }

    const { after } = judgement;
    const left = failuresOf(after)
      .map(({ name, summary }) => `\`${name}\` (${summary})`)
      .join(', ');
    if (judgement.type === 'worse') {
      if (!progress.undone || compareTrees(after, progress.undone) < 0) progress.undone = after;
      this.note({
        by,
        diff,
        outcome: `undone, as it made things worse: ${left}`,
        rescue: await this.goTo(now),
      });
      return false;
    }

    const { hasEdits } = judgement;
    if (compareTrees(after, progress.best) < 0) progress.best = after;
    progress.now = after;
    // A pass with no change is chance, whatever was edited before.
    progress.fixedBy = hasEdits || editor !== 'agent' ? by : undefined;
    if (!progress.fixedBy)
      for (const [index, { passed, name }] of after.verdicts.entries())
        if (passed && !now.verdicts[index]?.passed) warnOfFlaky(step, name);
    const outcome = hasEdits ? `kept, but this still fails: ${left}` : 'changed nothing';
    this.note({ by, diff, outcome: left || !progress.fixedBy ? outcome : 'the checks pass' });
    return hasEdits;
  }

  private succeed(outcome: 'passed' | 'flaky' | 'fixed'): TaskOutcome {
    const { now, fixedBy, experience } = this.progress;
    holdLessons(outcome === 'fixed' ? experience : { asked: {}, helped: [] }, now.mark, this.step);
    const last = {
      passed: 'the checks pass already',
      flaky: 'flaky, not fixed: the checks passed again with no change',
      fixed: `fixed by ${fixedBy}`,
    };
    return this.ending({ outcome, by: fixedBy, tree: now.ranOn }, last[outcome]);
  }

  /** The tree is left at the best attempt, which the run's rollback then keeps as its patch. */
  private fail(stopped: string | undefined): TaskOutcome {
    const { start, now, undone } = this.progress;
    const { context, config } = this.step;
    const best = now.mark.content === start.mark.content && undone ? undone : now;
    this.step.tree.goTo(best.mark);
    const failures = failuresOf(best === undone ? now : best);
    const message = [
      `${failures.map(({ name }) => `\`${name}\``).join(' and ')} could not be made to pass${stopped ? `: ${stopped}` : ''}.`,
      this.spec.agents.length === 0 &&
        !this.spec.hasChosenAgents &&
        `No agent is named. ${howToName(config)}`,
      best.mark.content !== start.mark.content &&
        `The best attempt is kept: knack diff ${context.runId}, knack apply ${context.runId}`,
    ];
    const error = {
      message: message.filter(Boolean).join('\n'),
      digest: failures.map(({ digest }) => digest).join('\n'),
    };
    return { ...this.ending({ outcome: 'failed' }), error };
  }

  private ending(outputs: Record<string, unknown>, last?: string): TaskOutcome {
    const { tries } = this.progress;
    const told = tries.slice(
      0,
      outputs.outcome === 'fixed' && tries.at(-1)?.outcome === 'the checks pass' ? -1 : undefined,
    );
    const log = told.map(
      ({ by, outcome, rescue }) => `${by}: ${outcome}${rescue ? ` (knack diff ${rescue})` : ''}`,
    );
    return {
      outputs: { ...outputs, log: [...log, ...(last ? [last] : [])] },
      artifacts: this.step.listArtifacts(),
    };
  }

  private note(one: Try): void {
    const scrubbed = scrubberFor(this.step.context.env, this.step.context.inputs).value(one);
    this.progress.tries.push(scrubbed);
    this.step.context.logger.info(`${one.by}: ${one.outcome}`);
  }

  /** Gives the rescue of what that replaced. */
  private async goTo({ mark }: CheckedTree): Promise<string | undefined> {
    const { tree, site } = this.step;
    noteInstalls(site);
    const rescue = tree.goTo(mark);
    await installEdits(site);
    return rescue;
  }

  private passes(): boolean {
    return failuresOf(this.progress.now).length === 0;
  }
}
