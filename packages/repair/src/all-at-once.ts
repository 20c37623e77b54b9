import {
  type CheckResult,
  describeResults,
  hasFailed,
  hasPassed,
  isCertain,
  listErrors,
  listUnpassed,
  subtractErrors,
} from '#checks';
import type { Approach, Attempt, Question, Remainder } from './approach';
import { type Cause, groupByCause } from './causes/group';
import { creditMended, recordCauses, reportCauses } from './causes/report';
import { describeUnpassed } from './measure/describe-unpassed';
import { startTally, type Tally } from './causes/tally';
import { type CheckedTree, compareTrees, errorsOf, failuresOf } from './measure/checked-tree';
import { measure, type Measurement, ruleOutChance } from './measure/measure';
import { summarize } from './measure/result-facts';
import type { Progress } from './progress';
import { promptFor, relevantFiles } from './ask/prompt';
import { narrowCauses } from './rules/narrow';
import { isLarge } from './rules/sample';
import type { RepairSettings, RepairStep } from './step';

const MOST_LISTED = 60;

/** Each call is about all that fails. An attempt stays unless it makes things worse. */
export class AllAtOnce implements Approach {
  private readonly tally: Tally;

  constructor(
    private readonly progress: Progress,
    private readonly spec: RepairSettings,
    private readonly step: RepairStep,
  ) {
    this.tally = progress.tally ??= startTally();
    recordCauses(this.tally, causesOf(progress.now));
  }

  measure(): Promise<Measurement> {
    return measure(this.step);
  }

  async ruleOutChance(startedAt?: number): Promise<boolean> {
    if (startedAt === undefined) return false;
    // A type error is no matter of chance, and may well be why the others fail.
    const hasTypeError = failuresOf(this.progress.start).some(
      (failure) => isCertain(failure) && failure.diagnosis?.category === 'typecheck',
    );
    if (hasTypeError) return false;
    const doubt = { errors: errorsOf(this.progress.start), record: this.tally, unchangedSince: startedAt };
    const start = await ruleOutChance(this.progress.start, doubt, this.step);
    Object.assign(this.progress, { start, now: start, best: start });
    return true;
  }

  listRemediable(): CheckResult[] {
    return failuresOf(this.progress.now);
  }

  nextQuestion(): Question | undefined {
    const { progress, step } = this;
    if (progress.attempt >= this.spec.attempts) return undefined;
    const failures = failuresOf(progress.now);
    const causes = causesOf(progress.now);
    const isWhole = !causes.some(({ errors }) => isLarge(errors));
    const { errors, note } = narrowCauses(causes, progress, this.spec, step);
    // A digest has room for only the first few errors.
    const told = failures.flatMap((failure) => {
      if (isWhole || !isCertain(failure)) return failure;
      const ofFailure = new Set(failure.errors);
      const listed = errors.filter((error) => ofFailure.has(error));
      const digest = listErrors(listed, { most: MOST_LISTED, whole: true });
      return listed.length > 0 ? { ...failure, digest, errors: listed } : [];
    });
    const files = relevantFiles(told, step);
    const write = (more: string) =>
      promptFor(told, files, progress.tries, [note, more].filter(Boolean).join('\n\n'), step);
    return { failures, files, write };
  }

  async weigh({ by, editor, after, hasEdits }: Attempt) {
    const { progress, step } = this;
    const { now } = progress;
    const left = listUnpassed(after.results)
      .map((result) => `\`${result.command}\` (${summarize(result)})`)
      .join(', ');
    const change = compareTrees(after, now);
    if (left && (editor === 'instinct' || editor === 'rule') && change >= 0)
      return { isKept: false, outcome: 'undone, as it did not help' };
    if (left && hasEdits && change > 0) {
      if (!progress.undone || compareTrees(after, progress.undone) < 0) progress.undone = after;
      return { isKept: false, outcome: `undone, as it made things worse: ${left}` };
    }

    if (compareTrees(after, progress.best) < 0) progress.best = after;
    if (hasEdits) creditMended(this.tally, subtractErrors(errorsOf(now), errorsOf(after)), editor);
    recordCauses(this.tally, causesOf(after), hasEdits ? by : undefined);
    progress.now = after;
    // A pass with no change is chance, whatever was edited before.
    progress.fixedBy = hasEdits || editor !== 'agent' ? by : undefined;
    const failedBefore = new Set(now.results.filter(hasFailed).map(({ id }) => id));
    const byChance = progress.fixedBy
      ? []
      : after.results.filter((result) => hasPassed(result) && failedBefore.has(result.id));
    for (const { command } of byChance)
      step.context.logger.warn(`\`${command}\` is flaky: it failed, and passed, on the same files.`);
    const outcome = hasEdits ? `kept, but this still fails: ${left}` : 'changed nothing';
    return { isKept: true, outcome: left || !progress.fixedBy ? outcome : 'the checks pass' };
  }

  decline(): void {
    this.progress.attempt = this.spec.attempts;
  }

  conclude(last: CheckedTree) {
    const { log, outputs } = reportCauses(this.tally, causesOf(last));
    const hasSwept = Object.values(this.tally.causes).some(({ mended }) => (mended?.rules ?? 0) > 1);
    return { log: hasSwept ? log : [], outputs };
  }

  describeRemainder(): Remainder {
    const { start, now, undone } = this.progress;
    return {
      best: now.mark.content === start.mark.content && undone ? undone : now,
      headline: describeUnpassed(now, (commands) => `${commands.join(' and ')} could not be made to pass`),
      digest: describeResults(listUnpassed(now.results)),
    };
  }
}

function causesOf(tree: CheckedTree): Cause[] {
  return groupByCause(errorsOf(tree), []);
}
