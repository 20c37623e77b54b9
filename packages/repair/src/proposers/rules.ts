// Applies the rules at all their sites at once. If that does harm, it proposes them again without the sites to blame.
import type { ErrorSite } from '#checks';
import { count } from '#terminal';
import { listObjectedPaths } from '../accept/objections';
import { listDrafts } from '../drafts/draft';
import { noteCounterExamples, noteHarm } from '../lessons/instincts';
import { listRuleMakers } from '../report/makers';
import { forgetAbstentions, noteAbstentions } from '../rules/abstentions';
import { type PlannedEdit, type SiteEdit, type Sweep, sweepFiles, toChanges } from '../rules/apply';
import { assignBlame, type Blame } from '../rules/blame';
import { RuleBook } from '../rules/book';
import { addHunks } from '../rules/hunks';
import { getCauseKey } from '../state/causes';
import type { Proposal, Proposer, Repair, Verdict } from '../state/proposal';
import { getLatest, listOpenErrors } from '../state/queries';

/** The runs of the checks that may go into finding sites that no error points at. */
const MOST_BISECTIONS = 24;

/** `rules` makes the edits that need no reader, and `drafts` the others. */
export function proposeRules(repair: Repair): Record<'rules' | 'drafts', Proposer> {
  const sweeper = new Sweeper(repair);
  return {
    rules: () => sweeper.propose({ areDrafts: false }),
    drafts: () => sweeper.propose({ areDrafts: true }),
  };
}

class Sweeper {
  private readonly book: RuleBook;
  /** The edits that did not stay. One is tried again only if its rule has gained a step. */
  private readonly failed = new Set<string>();
  /** One of these does harm that no error points at. */
  private suspects: string[] = [];
  private bisections = 0;

  constructor(private readonly repair: Repair) {
    this.book = new RuleBook(repair.state.experience, repair.step);
  }

  async propose({ areDrafts }: { areDrafts: boolean }): Promise<Proposal | undefined> {
    const { state, step, settings, types } = this.repair;
    const before = getLatest(state).checked;
    const errors = this.listSites(areDrafts);
    const rules = this.book.findRules(errors);
    if (!areDrafts && !rules.some((rule) => this.book.mayNeedNoReader(rule))) return undefined;
    const sweepWith = (isChosen: (key: string) => boolean) => {
      const isWanted = (edit: PlannedEdit) =>
        this.book.needsReader(edit.rule, edit.site) === areDrafts && isChosen(getKey(edit));
      return types.consult((typeAt) =>
        sweepFiles({ errors, rules, mark: before.mark, typeAt, isWanted }, step),
      );
    };
    const whole = await sweepWith((key) => !this.failed.has(key));
    if (areDrafts) this.noteLeft(errors, whole, rules.length);
    if (whole.edits.length === 0) return undefined;

    const keys = new Set(whole.edits.map(getKey));
    this.suspects = this.suspects.filter((key) => keys.has(key));
    const half = new Set(this.suspects.slice(0, Math.ceil(this.suspects.length / 2)));
    const sweep = half.size > 0 ? await sweepWith((key) => half.has(key)) : whole;
    const { edits } = sweep;
    const files = sweep.files.map(addHunks);
    const ruleCount = count(new Set(edits.map(({ rule }) => rule)).size, 'rule');
    step.context.logger.info(
      `${areDrafts ? 'drafting with' : 'applying'} ${ruleCount} at ${count(edits.length, 'site')}`,
    );

    const [instinct, ...otherInstincts] = this.listInstincts(edits);
    const by = instinct && otherInstincts.length === 0 ? `the known fix ${instinct}` : 'rules';
    const changes = toChanges(sweep, before.mark, step);
    let blame: Blame | undefined;
    return {
      by,
      editor: 'rule',
      // An agent that states a rule has read its drafts in advance.
      grade: edits.some(({ rule }) => rule.isStated) ? 'drafted' : undefined,
      changes,
      addressed: edits.map(({ site }) => site),
      rules: listRuleMakers(files, by),
      drafts: areDrafts ? listDrafts(files, changes) : undefined,
      depth: half.size > 0 ? 'everything' : 'thorough',
      isHarmful: (after) => {
        const setting = { step, flaky: state.chance.flaky, formats: settings.fixers !== false };
        blame = assignBlame(sweep, before, after, setting);
        return blame.wrong.length + blame.suspected.length > 0 || blame.isUnexplained;
      },
      hear: (verdict) => {
        if (verdict.type === 'kept') this.noteKept(edits);
        else this.noteFailed(verdict, blame, edits, whole.edits);
      },
    };
  }

  private listSites(areDrafts: boolean): ErrorSite[] {
    const { state, step } = this.repair;
    const { differing } = state.experience;
    if (step.site.readOnly || (areDrafts && state.offers.some(({ drafts }) => drafts))) return [];
    return listOpenErrors(state).filter(
      (error) => differing.length === 0 || !differing.includes(getCauseKey(error)),
    );
  }

  private noteLeft(errors: readonly ErrorSite[], { abstentions }: Sweep, ruleCount: number): void {
    const { abstained, sampled } = this.repair.state;
    const hasSample = (site: ErrorSite) => getCauseKey(site) in sampled;
    const unruled = ruleCount === 0 && Object.keys(sampled).length > 0 ? errors.filter(hasSample) : [];
    noteAbstentions(abstained, [
      ...abstentions,
      ...unruled.map((site) => ({ site, doubt: 'no-rule' as const })),
    ]);
  }

  private noteKept(edits: readonly SiteEdit[]): void {
    const { experience, abstained } = this.repair.state;
    const sites = edits.map(({ site }) => site);
    forgetAbstentions(abstained, sites);
    experience.helped = [...new Set([...experience.helped, ...this.listInstincts(edits)])];
  }

  private noteFailed(
    verdict: Verdict,
    blame: Blame | undefined,
    tried: SiteEdit[],
    possible: SiteEdit[],
  ): void {
    const { wrong, dropped } = this.findFaulty(verdict, blame, tried);
    for (const edit of dropped) this.failed.add(getKey(edit));
    noteAbstentions(
      this.repair.state.abstained,
      dropped.map(({ site, rule }) => ({ site, rule, doubt: 'undone' })),
    );
    noteCounterExamples(wrong, this.repair);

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

function getKey({ path, code, rule: { after, also, imports, makesAsync } }: PlannedEdit): string {
  return JSON.stringify([path, code, after, also, imports, makesAsync]);
}
