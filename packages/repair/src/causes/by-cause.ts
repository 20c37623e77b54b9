import { join } from 'node:path';
import {
  type CheckResult,
  describeResults,
  type ErrorSite,
  isBlocked,
  isCertain,
  isDoubted,
  listErrors,
  listUnpassed,
} from '#checks';
import type { Change } from '#core';
import { type GraphProject, isFile, lastProjectGraph, treePath } from '#disk';
import { count, nameSome, oneLine } from '#terminal';
import type { Approach, Attempt, Question, Remainder } from '../approach';
import { findBearing } from '../branch/bearing';
import { Branch } from '../branch/branch';
import { findUndoing, type Undoing } from '../branch/undoing';
import { type CheckedTree, errorsOf, failuresOf, isGreen } from '../measure/checked-tree';
import { measure, type Measurement, ruleOutChance } from '../measure/measure';
import type { Progress } from '../progress';
import { relevantFiles } from '../ask/prompt';
import { narrowCauses } from '../rules/narrow';
import type { RepairSettings, RepairStep } from '../step';
import { compareErrors, type Difference, isOfCompiler, testsOfUncompiled } from '../measure/compare-errors';
import { describeUnpassed } from '../measure/describe-unpassed';
import { type Cause, groupByCause } from './group';
import { describeCause, promptForCause } from './prompt';
import { editableProjects, findOutOfReach } from './reach';
import { creditMended, recordCauses, reportCauses } from './report';
import { startTally, type Tally } from './tally';

const MOST_LEFT_SHOWN = 30;
const MOST_BRANCH_FILES = 2;

/** Each call is about one cause, the most upstream first. It goes on for as long as the errors get fewer. */
export class ByCause implements Approach {
  private readonly tally: Tally;
  private readonly branch?: Branch;

  constructor(
    private readonly progress: Progress,
    private readonly spec: RepairSettings,
    private readonly step: RepairStep,
  ) {
    this.tally = progress.tally ??= startTally();
    const { base } = step.job;
    this.branch =
      base !== undefined && failuresOf(progress.start).length > 0 ? new Branch(base, step) : undefined;
    recordCauses(this.tally, this.causesOf(progress.now));
  }

  measure(): Promise<Measurement> {
    return measure(this.step, { tidies: true, owed: listUnpassed(this.progress.now.results) });
  }

  async ruleOutChance(startedAt?: number): Promise<boolean> {
    const { progress, tally, step } = this;
    const { now } = progress;
    // While an error is certain, what comes after it in the order may be its symptom, and will be run again anyway.
    const next = this.nextCause();
    if (next && this.failuresWith(next.errors).some(isCertain)) return false;
    const after = await ruleOutChance(
      now,
      { errors: errorsOf(now), record: tally, unchangedSince: startedAt },
      step,
    );
    if (after === now) return false;
    for (const key of ['start', 'best', 'now'] as const)
      if (progress[key].mark.id === now.mark.id) progress[key] = after;
    recordCauses(tally, this.causesOf(after));
    return true;
  }

  listRemediable(): CheckResult[] {
    return failuresOf(this.progress.now).filter(
      (failure) =>
        failure.diagnosis?.category !== 'test' ||
        !failure.errors.some((site) => isDoubted(failure, site, this.tally)),
    );
  }

  nextQuestion(): Question | undefined {
    const { progress, spec, step, tally, branch } = this;
    const cause = this.nextCause();
    if (!cause || progress.attempt >= spec.attempts || tally.idle >= this.patience) return undefined;
    Object.assign(tally, { inHand: cause.key, scoreAtCall: tally.highScore });

    const graph = this.graph();
    const causes = this.causesOf(progress.now);
    const failures = this.failuresWith(cause.errors);
    const bearing = branch && findBearing(cause.errors, branch, graph);
    const subjects = bearing ? branch.subjectsOf(bearing.paths) : [];
    const record = tally.causes[cause.key];
    if (record && bearing) record.commit ??= branch.subjectsOf(bearing.paths.slice(0, 1)).at(0);

    const absolute = (paths: (string | undefined)[]) =>
      paths.flatMap((path) => (path ? join(step.workspace, path) : [])).filter(isFile);
    const { errors, note } = narrowCauses([cause], progress, spec, step);
    const own = failures
      .slice(0, 1)
      .map((failure) => ({ ...failure, errors: errors.filter(({ path }) => path !== undefined) }));
    const files = [
      ...new Set([
        ...relevantFiles(own, step),
        ...absolute(bearing?.paths.slice(0, MOST_BRANCH_FILES) ?? []),
      ]),
    ];
    const question = {
      cause: { ...cause, errors },
      note,
      others: causes.filter(({ key }) => key !== cause.key),
      failures,
      files,
      tries: progress.tries.slice(
        progress.tries.findLastIndex(({ outcome }) => outcome.startsWith('mended')) + 1,
      ),
      branch: bearing && { diff: bearing.diff, subjects },
      editable: spec.isOfBranch ? editableProjects(progress.now, tally.opened, graph) : undefined,
    };
    const left = `${count(errorsOf(progress.now).length, 'error')} left, in ${count(causes.length, 'cause')}`;
    return {
      topic: `${describeCause({ ...cause, title: oneLine(cause.title, 100), errors: cause.errors.length })}; ${left}`,
      // A known fix is looked up by a check's first error.
      failures: failures.filter((failure) => cause.errors.some(({ id }) => id === failure.errors[0]?.id)),
      files,
      errors,
      write: (more) => promptForCause(question, more, step),
    };
  }

  objectTo(edits: Change[]): string | undefined {
    const [renaming] = this.undoingsIn(edits).filter((one) => one.type === 'renames-back');
    if (renaming) {
      const { path, from, to } = renaming;
      return `rejected, as it undoes the branch: ${path} would export "${to}" again, and not "${from}". Carry the new name through instead`;
    }
    if (!this.spec.isOfBranch) return undefined;
    const graph = this.graph();
    const editable = editableProjects(this.progress.now, this.tally.opened, graph);
    const strays = findOutOfReach(
      edits.flatMap(({ path }) => this.inWorkspace(path) ?? []),
      editable,
      graph,
    );
    if (strays.length === 0) return undefined;
    return `rejected: it changed ${nameSome(strays)}, in a project that does not fail and that no failing project depends on`;
  }

  async weigh(attempt: Attempt) {
    const { progress, tally, step } = this;
    const { by, editor, hasEdits } = attempt;
    // Neither a flaky test nor its passing is the attempt's doing.
    const doubted = compareErrors(progress.now, attempt.after, this.graph()).broken;
    const after = await ruleOutChance(attempt.after, { errors: doubted, record: tally }, step);
    const difference = this.withoutFlaky(compareErrors(progress.now, after, this.graph()));
    const { mended, broken, hasLostGround, hidesErrors } = difference;
    const passes = isGreen(after);

    tally.opened.push(...broken.flatMap(({ project }) => project ?? []));
    // The edit that makes a project compile may leave an untyped fixture behind, which the next call can mend.
    const mayFollow = editor === 'agent' && mended.some(isOfCompiler);
    const harms =
      broken.length - (mayFollow ? testsOfUncompiled(broken, progress.now, this.graph()).length : 0);
    const isWorse =
      hidesErrors || (harms >= mended.length && harms > 0 && (hasLostGround || mended.length === 0));
    if (!passes && hasEdits && isWorse)
      return {
        isKept: false,
        outcome: `undone, as it made things worse: ${this.describeBroken(broken, after)}`,
      };
    if (!passes && hasEdits && mended.length === 0)
      return { isKept: false, outcome: 'undone, as it mended no error' };

    const isCredited = hasEdits || editor !== 'agent';
    if (isCredited) creditMended(tally, mended, editor);
    this.keep(after, difference, isCredited ? by : undefined);
    if (!isCredited) return { isKept: true, outcome: 'changed nothing' };
    if (passes) return { isKept: true, outcome: 'the checks pass' };
    const left = `${count(errorsOf(after).length, 'error')} left`;
    if (broken.length > 0)
      return {
        isKept: true,
        outcome: `kept for now, with ${left}, but it caused: ${this.describeBroken(broken, after)}`,
      };
    return {
      isKept: true,
      outcome:
        mended.length > 0 ? `mended ${count(mended.length, 'error')}, with ${left}` : 'changed nothing',
    };
  }

  endCall(): void {
    const { tally } = this;
    const hasGained = tally.highScore > tally.scoreAtCall;
    tally.idle = hasGained ? 0 : tally.idle + 1;
    const record = tally.causes[tally.inHand ?? ''];
    if (record && !hasGained) record.misses++;
  }

  decline(): void {
    const record = this.tally.causes[this.tally.inHand ?? ''];
    if (record) record.isDeclined = true;
  }

  changeAgent(): void {
    const { tally } = this;
    Object.assign(tally, { idle: 0, score: tally.bestScore, highScore: tally.bestScore });
    for (const record of Object.values(tally.causes))
      Object.assign(record, { misses: 0, isDeclined: undefined });
  }

  describeRemainder(): Remainder {
    const { best } = this.progress;
    const errors = this.causesOf(best, { withFlaky: true }).flatMap((cause) => cause.errors);
    const failures = failuresOf(best);
    // An error with no place may need all the words that it has.
    const unplaced = failures.find((failure) => failure.errors.every(({ file, test }) => !file && !test));
    const blocked = failures.length === 0 ? best.results.filter(isBlocked) : [];
    const left = `${count(errors.length, 'error')} ${errors.length === 1 ? 'is' : 'are'} left`;
    return {
      best,
      headline: describeUnpassed(best, (commands) => `${left}, in ${nameSome(commands)}`),
      digest: [listErrors(errors, { most: MOST_LEFT_SHOWN }), unplaced?.digest, describeResults(blocked)]
        .filter(Boolean)
        .join('\n\n'),
    };
  }

  conclude(last: CheckedTree) {
    const { tree, context } = this.step;
    const undone = this.undoingsIn(tree.edits(tree.start, last.mark).inside).map(({ path }) => path);
    if (undone.length > 0) {
      const subject = this.branch?.subjectsOf(undone).at(0);
      context.logger.warn(
        `The repair undoes a change that this branch made to ${nameSome(undone)}${subject ? ` ("${subject}")` : ''}. Make sure that the change was a mistake.`,
      );
    }
    return reportCauses(this.tally, this.causesOf(last, { withFlaky: true }));
  }

  private keep(after: CheckedTree, { mended, broken, premature }: Difference, by: string | undefined): void {
    const { progress, tally } = this;
    progress.now = after;
    if (by && mended.length > 0) progress.fixedBy = by;
    tally.caused.push(...[...broken, ...premature].map(({ id }) => id));
    if (by) tally.score += mended.length - broken.length;
    tally.highScore = Math.max(tally.highScore, tally.score);
    recordCauses(tally, this.causesOf(after), by);

    const caused = new Set(tally.caused);
    if (errorsOf(after).some(({ id }) => caused.has(id))) return;
    progress.best = after;
    tally.bestScore = tally.score;
  }

  /** A cause that a call has failed on waits until the others have had theirs. */
  private nextCause(): Cause | undefined {
    const missesOf = ({ key }: Cause) => this.tally.causes[key]?.misses ?? 0;
    const open = this.causesOf(this.progress.now).filter(
      (cause) => missesOf(cause) < this.patience && !this.tally.causes[cause.key]?.isDeclined,
    );
    return open.sort((a, b) => missesOf(a) - missesOf(b)).at(0);
  }

  private causesOf(tree: CheckedTree, { withFlaky = false } = {}): Cause[] {
    const errors = errorsOf(tree).filter(({ id }) => withFlaky || !this.tally.flaky.includes(id));
    return groupByCause(errors, this.graph());
  }

  private withoutFlaky(difference: Difference): Difference {
    const isReal = ({ id }: ErrorSite) => !this.tally.flaky.includes(id);
    return {
      ...difference,
      mended: difference.mended.filter(isReal),
      broken: difference.broken.filter(isReal),
    };
  }

  private failuresWith(errors: readonly ErrorSite[]): CheckResult[] {
    const ids = new Set(errors.map(({ id }) => id));
    const failures = failuresOf(this.progress.now).filter((failure) =>
      failure.errors.some(({ id }) => ids.has(id)),
    );
    return failures.sort((a, b) => a.command.localeCompare(b.command, 'en'));
  }

  private describeBroken(broken: ErrorSite[], after: CheckedTree): string {
    const shown = broken.length > 0 ? broken : errorsOf(after);
    return listErrors(shown, { most: 5 }).replaceAll('\n', '; ');
  }

  private undoingsIn(edits: Change[]): Undoing[] {
    const { branch, step } = this;
    return edits.flatMap(({ path, after }) => {
      const own = this.inWorkspace(path);
      return (
        (own !== undefined &&
          branch?.paths.has(own) &&
          findUndoing(branch.read(own), step.tree.text(after))) ||
        []
      );
    });
  }

  private inWorkspace(path: string): string | undefined {
    return treePath(this.step.workspace, join(this.step.tree.root, path));
  }

  private graph(): readonly GraphProject[] {
    return lastProjectGraph(this.step.workspace, this.step.context.env);
  }

  private get patience(): number {
    return this.spec.patience ?? Infinity;
  }
}
