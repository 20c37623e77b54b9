import type { Approach, Attempt, Question, Remainder } from './approach';
import { type CheckOutcome, compareTrees, failuresOf } from './measure/checked-tree';
import { measure, type Measurement, repeatFailures, warnOfFlaky } from './measure/measure';
import type { Progress } from './progress';
import { promptFor, relevantFiles } from './ask/prompt';
import type { RepairSettings, RepairStep } from './step';

/** Each call is about all that fails. An attempt stays unless it makes things worse. */
export class AllAtOnce implements Approach {
  constructor(
    private readonly progress: Progress,
    private readonly spec: RepairSettings,
    private readonly step: RepairStep,
  ) {}

  measure(): Promise<Measurement> {
    return measure(this.step);
  }

  async ruleOutChance(startedAt?: number): Promise<boolean> {
    if (startedAt === undefined) return false;
    const start = await repeatFailures(this.step, this.progress.start, startedAt);
    Object.assign(this.progress, { start, now: start, best: start });
    return true;
  }

  listRemediable(): CheckOutcome[] {
    return failuresOf(this.progress.now);
  }

  nextQuestion(): Question | undefined {
    const { progress, step } = this;
    if (progress.attempt >= this.spec.attempts) return undefined;
    const failures = failuresOf(progress.now);
    const files = relevantFiles(failures, step);
    return { failures, files, write: (more) => promptFor(failures, files, progress.tries, more, step) };
  }

  async weigh({ by, editor, after, hasEdits }: Attempt) {
    const { progress, step } = this;
    const { now } = progress;
    const left = failuresOf(after)
      .map(({ name, summary }) => `\`${name}\` (${summary})`)
      .join(', ');
    const change = compareTrees(after, now);
    if (left && editor === 'instinct' && change >= 0)
      return { isKept: false, outcome: 'undone, as it did not help' };
    if (left && hasEdits && change > 0) {
      if (!progress.undone || compareTrees(after, progress.undone) < 0) progress.undone = after;
      return { isKept: false, outcome: `undone, as it made things worse: ${left}` };
    }

    if (compareTrees(after, progress.best) < 0) progress.best = after;
    progress.now = after;
    // A pass with no change is chance, whatever was edited before.
    progress.fixedBy = hasEdits || editor !== 'agent' ? by : undefined;
    if (!progress.fixedBy)
      for (const [index, { passed, name }] of after.verdicts.entries())
        if (passed && !now.verdicts[index]?.passed) warnOfFlaky(step, name);
    const outcome = hasEdits ? `kept, but this still fails: ${left}` : 'changed nothing';
    return { isKept: true, outcome: left || !progress.fixedBy ? outcome : 'the checks pass' };
  }

  decline(): void {
    this.progress.attempt = this.spec.attempts;
  }

  describeRemainder(): Remainder {
    const { start, now, undone } = this.progress;
    const failures = failuresOf(now);
    return {
      best: now.mark.content === start.mark.content && undone ? undone : now,
      headline: `${failures.map(({ name }) => `\`${name}\``).join(' and ')} could not be made to pass`,
      digest: failures.map(({ digest }) => digest).join('\n'),
    };
  }
}
