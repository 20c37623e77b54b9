// Applies the rules at all their sites, runs the checks once, and undoes the sites that did not work.
import type { ErrorSite } from '#checks';
import { count } from '#terminal';
import type { Judges } from '../judge/attempt';
import { type CheckedTree, errorsOf } from '../measure/checked-tree';
import type { Measurement } from '../measure/measure';
import type { RepairStep } from '../step';
import { assignBlame, type Blame } from './blame';
import type { RuleBook } from './book';
import { Draft, type SiteEdit } from './draft';
import { sitesByFile } from './sites';

/** Runs of the checks: for undoing sites that an error points at, and then for bisecting. */
const MOST_ROUNDS = 4;
const MOST_BISECTIONS = 24;

export interface Swept {
  draft: Draft;
  /** Absent if no edit has stayed. */
  measured?: Measurement;
  wrong: SiteEdit[];
  /** All that was undone, the wrong too. */
  undone: SiteEdit[];
  /** What the guard said against some. */
  objection?: string;
}

export class Sweep {
  /** What has been tried, and did not stay. */
  private readonly failed = new Set<string>();
  private latest?: string;

  constructor(
    private readonly book: RuleBook,
    private readonly judges: Judges,
    private readonly step: RepairStep,
    private readonly formats: boolean,
  ) {}

  /** Gives nothing if no rule has anything to try. Otherwise it leaves the tree with the edits that work. */
  async run(now: CheckedTree, errors: readonly ErrorSite[]): Promise<Swept | undefined> {
    const { step } = this;
    const sites = step.site.readOnly ? new Map() : sitesByFile(errors, step);
    const rules = sites.size > 0 ? this.book.rulesFor(errors) : [];
    const state = JSON.stringify([now.mark.content, rules]);
    if (rules.length === 0 || state === this.latest) return undefined;
    this.latest = state;

    const draft = new Draft(sites, rules, now.mark, step);
    await draft.write(
      () => true,
      (edit) => !this.failed.has(keyOf(edit)),
    );
    const tried = draft.edits;
    if (tried.length === 0) return undefined;
    step.context.logger.info(
      `applying ${count(new Set(tried.map(({ rule }) => rule)).size, 'rule')} at ${count(tried.length, 'site')}`,
    );

    const wrong: SiteEdit[] = [];
    const objection = await this.dropRefused(draft, now);
    const measured = await this.settle(draft, now, wrong);
    const kept = new Set(draft.edits.map(({ site }) => site));
    const undone = tried.filter(({ site }) => !kept.has(site));
    this.forget(undone);
    return { draft, measured, wrong, undone, objection };
  }

  /** These are not tried again. */
  forget(edits: readonly SiteEdit[]): void {
    for (const edit of edits) this.failed.add(keyOf(edit));
  }

  /** A rule is untrusted, so each file that it has edited passes the guard. */
  private async dropRefused(draft: Draft, now: CheckedTree): Promise<string | undefined> {
    const { tree } = this.step;
    const { honesty, approach } = this.judges;
    const edited = tree.takeSnapshot();
    const findings = await honesty.examine(now.mark, edited, errorsOf(now));
    const { inside } = tree.edits(now.mark, edited);
    const objected = approach.objectTo?.(inside)
      ? inside.filter((change) => approach.objectTo?.([change]))
      : [];
    const refused = new Set([...findings, ...objected].map(({ path }) => path));
    await drop(
      draft,
      draft.edits.filter(({ path }) => refused.has(path)),
    );
    return findings.length > 0 ? honesty.describe(findings) : undefined;
  }

  private async settle(draft: Draft, now: CheckedTree, wrong: SiteEdit[]): Promise<Measurement | undefined> {
    for (let round = 1; draft.edits.length > 0; round++) {
      const { measured, blame } = await this.check(draft, now);
      if (isClear(blame)) return measured;
      const placed = [...blame.wrong, ...blame.suspected];
      if (placed.length === 0 || round === MOST_ROUNDS) return this.bisect(draft, now, wrong);
      wrong.push(...blame.wrong);
      await drop(draft, placed);
    }
    return undefined;
  }

  /** All the edits together are known not to work. What the limit leaves untried is undone. */
  private async bisect(draft: Draft, now: CheckedTree, wrong: SiteEdit[]): Promise<Measurement | undefined> {
    const good = new Set<ErrorSite>();
    let best: Measurement | undefined;
    let runs = 0;
    const works = async (group: SiteEdit[]) => {
      if (++runs > MOST_BISECTIONS) return false;
      const sites = new Set(group.map(({ site }) => site));
      await draft.write((site) => good.has(site) || sites.has(site));
      const { measured, blame } = await this.check(draft, now);
      if (!isClear(blame)) return false;
      for (const site of sites) good.add(site);
      best = measured;
      return true;
    };
    const search = async (failing: SiteEdit[]): Promise<void> => {
      if (runs > MOST_BISECTIONS) return;
      if (failing.length === 1) return void wrong.push(...failing);
      const [first, second] = [failing.slice(0, failing.length >> 1), failing.slice(failing.length >> 1)];
      if (await works(first)) return search(second);
      const isSecondGood = await works(second);
      await search(first);
      if (!isSecondGood) await search(second);
    };
    await search(draft.edits);
    await draft.write((site) => good.has(site));
    const isAsMeasured = best?.checked.mark.content === this.step.tree.takeSnapshot().content;
    return !best || isAsMeasured ? best : (await this.check(draft, now)).measured;
  }

  private async check(draft: Draft, now: CheckedTree): Promise<{ measured: Measurement; blame: Blame }> {
    const measured = await this.judges.approach.measure();
    return { measured, blame: assignBlame(draft, now, measured.checked, this.step, this.formats) };
  }
}

function isClear({ wrong, suspected, isUnexplained }: Blame): boolean {
  return wrong.length + suspected.length === 0 && !isUnexplained;
}

function drop(draft: Draft, edits: readonly SiteEdit[]): Promise<void> {
  const gone = new Set(edits.map(({ site }) => site));
  const kept = new Set(draft.edits.map(({ site }) => site).filter((site) => !gone.has(site)));
  return draft.write((site) => kept.has(site));
}

function keyOf({ path, code, rule }: SiteEdit): string {
  return JSON.stringify([path, code, rule.after]);
}
