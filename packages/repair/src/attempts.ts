// Keeps or undoes what has been tried, and notes it.
import { installEdits, noteInstalls } from '#checks';
import { scrubberFor } from '#core';
import type { Editor } from './approach';
import type { Try } from './ask/prompt';
import { type Judgement, type Judges, judgeAttempt } from './judge/attempt';
import type { CheckedTree } from './measure/checked-tree';
import type { Progress } from './progress';
import type { RepairStep } from './step';

export class Attempts {
  constructor(
    readonly progress: Progress,
    readonly judges: Judges,
    readonly step: RepairStep,
  ) {}

  /** Judges what has just been tried, and says whether it kept an edit. */
  async judge(by: string, editor: Editor): Promise<boolean> {
    return this.settle(by, editor, await judgeAttempt(editor, this.progress, this.judges, this.step));
  }

  async settle(by: string, editor: Editor, judgement: Judgement): Promise<boolean> {
    const { progress } = this;
    const { isKept, outcome } =
      judgement.type === 'refused'
        ? { isKept: false, outcome: judgement.reason }
        : await this.judges.approach.weigh({ ...judgement, by, editor });
    if (judgement.type === 'refused' && judgement.offer) (progress.offers ??= []).push(judgement.offer);
    const rescue = isKept ? undefined : await this.goTo(progress.now);
    this.note({ by, diff: judgement.diff, outcome, rescue });
    return isKept && judgement.type === 'checked' && judgement.hasEdits;
  }

  note(one: Try): void {
    const { context } = this.step;
    this.progress.tries.push(scrubberFor(context.env, context.inputs).value(one));
    context.logger.info(`${one.by}: ${one.outcome}`);
  }

  /** Gives the rescue of what that replaced. */
  async goTo({ mark }: CheckedTree): Promise<string | undefined> {
    const { tree, site } = this.step;
    noteInstalls(site);
    const rescue = tree.goTo(mark);
    await installEdits(site);
    return rescue;
  }
}
