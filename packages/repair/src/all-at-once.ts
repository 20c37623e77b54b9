import { join } from 'node:path';
import { listErrors, subtractErrors } from '#checks';
import type { Approach, Attempt, Question, Remainder } from './approach';
import { type Cause, groupByCause } from './causes/group';
import { creditMended, recordCauses, reportCauses } from './causes/report';
import { startTally, type Tally } from './causes/tally';
import {
  type CheckedTree,
  type CheckOutcome,
  compareTrees,
  errorsOf,
  failuresOf,
} from './measure/checked-tree';
import { measure, type Measurement, repeatFailures, warnOfFlaky } from './measure/measure';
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
    const causes = causesOf(progress.now);
    const isWhole = !causes.some(({ errors }) => isLarge(errors));
    const { errors, note } = narrowCauses(causes, progress, this.spec, step);
    // A digest has room for only the first few errors.
    const told = failures.flatMap((failure) => {
      if (isWhole || !failure.certain) return failure;
      const ids = new Set(failure.sites);
      const own = errors.filter((error) => ids.has(error));
      const digest = `$ ${failure.script}\n${listErrors(own, { most: MOST_LISTED, whole: true })}`;
      return own.length > 0
        ? {
            ...failure,
            digest,
            files: [...new Set(own.flatMap(({ path }) => (path ? join(step.workspace, path) : [])))],
          }
        : [];
    });
    const files = relevantFiles(told, step);
    const write = (more: string) =>
      promptFor(told, files, progress.tries, [note, more].filter(Boolean).join('\n\n'), step);
    return { failures, files, write };
  }

  async weigh({ by, editor, after, hasEdits }: Attempt) {
    const { progress, step } = this;
    const { now } = progress;
    const left = failuresOf(after)
      .map(({ name, summary }) => `\`${name}\` (${summary})`)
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
    if (!progress.fixedBy)
      for (const [index, { passed, name }] of after.verdicts.entries())
        if (passed && !now.verdicts[index]?.passed) warnOfFlaky(step, name);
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
    const failures = failuresOf(now);
    return {
      best: now.mark.content === start.mark.content && undone ? undone : now,
      headline: `${failures.map(({ name }) => `\`${name}\``).join(' and ')} could not be made to pass`,
      digest: failures.map(({ digest }) => digest).join('\n'),
    };
  }
}

function causesOf(tree: CheckedTree): Cause[] {
  return groupByCause(errorsOf(tree), []);
}
