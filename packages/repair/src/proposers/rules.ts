// Applies the rules at all their sites at once. If that does harm, it proposes them again without the sites to blame.
import { count } from '#terminal';
import { listObjectedPaths } from '../accept/objections';
import { noteCounterExamples, noteHarm } from '../lessons/instincts';
import { assignBlame, type Blame } from '../rules/blame';
import { RuleBook } from '../rules/book';
import { type Draft, draftEdits, type SiteEdit } from '../rules/draft';
import { recordRules } from '../rules/record';
import type { Proposal, Proposer, Repair, Verdict } from '../state/proposal';
import { getLatest, listOpenErrors } from '../state/state';

/** The runs of the checks that may go into finding sites that no error points at. */
const MOST_BISECTIONS = 24;

export function proposeRules(repair: Repair): Proposer {
  const sweep = new Sweep(repair);
  return () => sweep.propose();
}

class Sweep {
  private readonly book: RuleBook;
  /** The edits that did not stay, and are not tried again. */
  private readonly failed = new Set<string>();
  /** One of these does harm that no error points at. */
  private suspects: string[] = [];
  private bisections = 0;

  constructor(private readonly repair: Repair) {
    this.book = new RuleBook(repair.state.experience, repair.step);
  }

  async propose(): Promise<Proposal | undefined> {
    const { state, step, settings } = this.repair;
    const before = getLatest(state).checked;
    const errors = step.site.readOnly ? [] : listOpenErrors(state);
    const rules = this.book.findRules(errors);
    const draftWith = (isWanted: (key: string) => boolean) =>
      draftEdits({ errors, rules, mark: before.mark, isWanted: (edit) => isWanted(getKey(edit)) }, step);
    const whole = await draftWith((key) => !this.failed.has(key));
    if (whole.edits.length === 0) return undefined;

    const keys = new Set(whole.edits.map(getKey));
    this.suspects = this.suspects.filter((key) => keys.has(key));
    const half = new Set(this.suspects.slice(0, Math.ceil(this.suspects.length / 2)));
    const draft = half.size > 0 ? await draftWith((key) => half.has(key)) : whole;
    const { edits, changes } = draft;
    step.context.logger.info(
      `applying ${count(new Set(edits.map(({ rule }) => rule)).size, 'rule')} at ${count(edits.length, 'site')}`,
    );

    const [instinct, ...otherInstincts] = this.listInstincts(edits);
    let blame: Blame | undefined;
    return {
      by: instinct && otherInstincts.length === 0 ? `the known fix ${instinct}` : 'rules',
      editor: 'rule',
      changes,
      addressed: edits.map(({ site }) => site),
      depth: half.size > 0 ? 'everything' : 'thorough',
      isHarmful: (after) => {
        blame = assignBlame(draft, before, after, {
          step,
          flaky: state.chance.flaky,
          formats: settings.fixers !== false,
        });
        return blame.wrong.length + blame.suspected.length > 0 || blame.isUnexplained;
      },
      hear: (verdict) => {
        if (verdict.type === 'kept') this.noteKept(draft);
        else this.noteFailed(verdict, blame, edits, whole.edits);
      },
    };
  }

  private noteKept(draft: Draft): void {
    const { state, step } = this.repair;
    recordRules(draft, step);
    state.experience.helped = [...new Set([...state.experience.helped, ...this.listInstincts(draft.edits)])];
  }

  private noteFailed(
    verdict: Verdict,
    blame: Blame | undefined,
    tried: SiteEdit[],
    possible: SiteEdit[],
  ): void {
    const { wrong, dropped } = this.findFaulty(verdict, blame, tried);
    for (const edit of dropped) this.failed.add(getKey(edit));
    noteCounterExamples(
      wrong.flatMap(({ rule, code }) => this.book.refute(rule, code) ?? []),
      this.repair.step,
    );

    const stillHoping = this.listInstincts(possible.filter((edit) => !this.failed.has(getKey(edit))));
    for (const instinct of this.listInstincts(dropped))
      if (!stillHoping.includes(instinct)) noteHarm(instinct, verdict, this.repair);
  }

  /** Only an edit that is known to be `wrong` becomes a counter-example. */
  private findFaulty(
    verdict: Verdict,
    blame: Blame | undefined,
    tried: SiteEdit[],
  ): { wrong: SiteEdit[]; dropped: SiteEdit[] } {
    const { state } = this.repair;
    if (verdict.type === 'refused') {
      const paths = new Set(listObjectedPaths(verdict.objection));
      const refused = tried.filter(({ path }) => paths.has(path));
      return { wrong: [], dropped: refused.length > 0 ? refused : tried };
    }
    if (verdict.type !== 'harmful') return { wrong: [], dropped: tried };
    const placed = blame ? [...blame.wrong, ...blame.suspected] : [];
    if (blame && placed.length > 0) return { wrong: blame.wrong, dropped: placed };

    // The harm may come from an earlier edit, which only a screen has seen.
    state.needsFullRound = !getLatest(state).checked.isComplete;
    if (state.needsFullRound) return { wrong: [], dropped: [] };
    const keys = [...new Set(tried.map(getKey))];
    const isFound = keys.length === 1;
    const isGivenUp = !isFound && ++this.bisections > MOST_BISECTIONS;
    this.suspects = isFound || isGivenUp ? [] : keys;
    return { wrong: isFound ? tried : [], dropped: isFound || isGivenUp ? tried : [] };
  }

  private listInstincts(edits: readonly SiteEdit[]): string[] {
    const rules = new Set(edits.map(({ rule }) => rule));
    return [...new Set([...rules].flatMap((rule) => this.book.listInstincts(rule)))];
  }
}

function getKey({ path, code, rule }: SiteEdit): string {
  return JSON.stringify([path, code, rule.after]);
}
