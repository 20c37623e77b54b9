// All that can mend an error with no agent call: fixers, then rules, then the known fixes that have no rule.
import { distinctErrors } from '#checks';
import { count, nameSome } from '#terminal';
import type { Attempts } from './attempts';
import { type CheckedTree, compareTrees, errorsOf, failuresOf } from './measure/checked-tree';
import { noteCounterExamples, noteHarm, noteMended } from './remedies/experience';
import { joinFixers, remediesFor, type Remedy } from './remedies/remedies';
import { RuleBook } from './rules/book';
import type { SiteEdit } from './rules/draft';
import { recordRules } from './rules/record';
import { Sweep, type Swept } from './rules/sweep';
import { learnFromEdit } from './rules/teach';
import type { RepairSettings } from './step';

export class UnpaidMeans {
  /** The instincts whose edits the guard has rejected. No agent is shown them. */
  readonly refused = new Set<string>();
  /** The instincts that have had their turn. */
  private readonly spent = new Set<string>();
  private readonly book: RuleBook;
  private readonly sweep: Sweep;

  constructor(
    private readonly attempts: Attempts,
    private readonly spec: RepairSettings,
  ) {
    const { progress, judges, step } = attempts;
    this.book = new RuleBook((progress.learned ??= { rules: [], counterExamples: [] }), step);
    this.sweep = new Sweep(this.book, judges, step, spec.fixers !== false);
  }

  /** An agent's edit has been kept. Nothing that the guard doubts is learned, even if the workflow allows it. */
  async learnFrom(before: CheckedTree): Promise<void> {
    const { progress, judges, step } = this.attempts;
    const { now } = progress;
    const isDoubted = await judges.honesty.isDoubted(before.mark, now.mark, errorsOf(before));
    const { rules, sites } = isDoubted ? { rules: [], sites: [] } : learnFromEdit(before, now, step);
    if (rules.length > 0) this.book.add(rules);
    noteMended(before, now, rules.length > 0 ? sites : [], progress.experience, step);
  }

  async tryAll(): Promise<void> {
    const { progress, judges, step } = this.attempts;
    const tried = new Set<string>();
    while (failuresOf(progress.now).length > 0) {
      const before = progress.now;
      const failures = judges.approach.listRemediable();
      const untried = remediesFor(failures, this.spec, step).filter(
        ({ name, instinct = '' }) => !tried.has(name) && !this.spent.has(instinct),
      );
      const remedy = this.spec.byCause ? joinFixers(untried) : untried.at(0);
      const errors = distinctErrors(failures.flatMap((failure) => failure.errors));
      const swept = !remedy || remedy.instinct ? await this.sweep.run(before, errors) : undefined;
      const names = swept || !remedy ? [] : (remedy.joined ?? [remedy.name]);
      for (const name of names) tried.add(name);
      if (swept) await this.settleSweep(swept);
      else if (remedy) await this.tryRemedy(remedy);
      else return;
      // One fixer's work may need another's that has had its turn.
      if (compareTrees(progress.now, before) < 0)
        for (const other of tried) if (!names.includes(other)) tried.delete(other);
    }
  }

  private async tryRemedy(remedy: Remedy): Promise<void> {
    const { progress, step } = this.attempts;
    const { name, instinct, joined = [name] } = remedy;
    await remedy.apply();
    step.context.signal.throwIfAborted();
    // A remedy that is named may work on ignored files, as an install does.
    const mayHaveHelped = this.spec.fixers || instinct || remedy.installs;
    if (!mayHaveHelped && step.tree.takeSnapshot().content === progress.now.mark.content) return;

    const before = progress.now;
    await this.attempts.judge(
      instinct ? name : nameSome(joined.map((one) => `\`${one}\``)),
      instinct ? 'instinct' : 'fixer',
    );
    if (instinct && progress.now === before)
      this.blame(instinct, !!progress.tries.at(-1)?.outcome.startsWith('rejected'));
    else if (instinct) progress.experience.helped.push(instinct);
  }

  private async settleSweep({ draft, measured, wrong, undone, objection }: Swept): Promise<void> {
    const { progress, judges, step } = this.attempts;
    const instinctsOf = (edits: SiteEdit[]) => [
      ...new Set([...new Set(edits.map(({ rule }) => rule))].flatMap((rule) => this.book.instinctsOf(rule))),
    ];
    const { edits } = draft;
    const [known, other] = instinctsOf([...edits, ...undone]);
    const by = known && !other ? `the known fix ${known}` : 'rules';
    noteCounterExamples(
      wrong.flatMap(({ rule, code }) => this.book.refute(rule, code) ?? []),
      step,
    );

    let isKept = false;
    if (measured) {
      const { checked: after } = (await judges.format(progress.now, measured.checked))
        ? await judges.approach.measure()
        : measured;
      const lost = judges.honesty.findLostTests(after, [progress.start, progress.now]);
      const reason = `rejected, as it weakens the check: ${lost.join('; ')}`;
      isKept = await this.attempts.settle(
        by,
        'rule',
        lost.length > 0 ? { type: 'refused', reason } : { type: 'checked', after, hasEdits: true },
      );
    }
    if (undone.length > 0) {
      const why = objection
        ? `rejected, as it weakens the check: ${objection}`
        : 'undone, as it did not help';
      const rescue = measured ? undefined : await this.attempts.goTo(progress.now);
      this.attempts.note({ by, outcome: `${why} (${count(undone.length, 'site')})`, rescue });
    }
    if (isKept) recordRules(draft, step);
    else this.sweep.forget(edits);
    const helpful = isKept ? instinctsOf(edits) : [];
    progress.experience.helped.push(...helpful);
    for (const instinct of helpful) this.spent.add(instinct);
    for (const instinct of instinctsOf([...edits, ...undone]).filter((id) => !helpful.includes(id)))
      this.blame(instinct, objection !== undefined);
  }

  private blame(instinct: string, isRefused: boolean): void {
    if (isRefused) this.refused.add(instinct);
    if (!this.spent.has(instinct)) noteHarm(instinct, this.attempts.step);
    this.spent.add(instinct);
  }
}
