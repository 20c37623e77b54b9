// The rules that a repair may use: those of the instincts, and those that any project of this run has learned.
import { join } from 'node:path';
import { type ErrorSite, findInstalled } from '#checks';
import { checkVersion, fileNameOf, listFolder, readIfThere, replaceFile, runFolder } from '#disk';
import { type CounterExample, recallRules } from '#learning';
import { generalise, identityOf, mergeEqual, type Rule } from '#rules';
import type { Experience } from '../state/state';
import type { RepairStep } from '../state/step';
import { getScrubber, useLearning } from '../state/workspace';
import { suitsRules } from './sites';

const VERSION = 1;
const LONGEST_COUNTER_EXAMPLE = 200;

type Learned = Pick<Experience, 'rules' | 'counterExamples'>;

export class RuleBook {
  private readonly recalled: { rule: Rule; instinct: string }[] = [];
  private readonly askedCodes = new Set<string | undefined>();

  constructor(
    private readonly learned: Learned,
    private readonly step: RepairStep,
  ) {}

  findRules(errors: readonly ErrorSite[]): Rule[] {
    if (!errors.some(suitsRules)) return [];
    this.recall(errors);
    const learned = [this.learned, ...this.readOthers()];
    const known = mergeEqual([
      ...this.recalled.map(({ rule }) => rule),
      ...learned.flatMap(({ rules }) => rules),
    ]);
    const counterExamples = learned.flatMap((project) => project.counterExamples);
    return [...known, ...generalise(known)].map((rule) => {
      const not = counterExamples
        .filter(({ code, before }) => code === rule.code && before === rule.before)
        .flatMap((counterExample) => counterExample.not);
      return { ...rule, not: [...rule.not, ...not] };
    });
  }

  /** The instincts that have this very rule. */
  listInstincts(rule: Rule): string[] {
    const holders = this.recalled.filter((recalled) => identityOf(recalled.rule) === identityOf(rule));
    return [...new Set(holders.map(({ instinct }) => instinct))];
  }

  /** A rule that holds a secret is left out. */
  add(rules: readonly Rule[]): void {
    const scrubber = getScrubber(this.step);
    const harmless = rules.filter((rule) => JSON.stringify(scrubber.value(rule)) === JSON.stringify(rule));
    this.learned.rules = mergeEqual([...this.learned.rules, ...harmless]);
    this.share();
  }

  /** Gives the counter-example, unless the code is too long to be met again. */
  refute({ code, before }: Rule, matched: string): CounterExample | undefined {
    if (matched.length > LONGEST_COUNTER_EXAMPLE) return undefined;
    const not = [getScrubber(this.step).text(matched.replace(/\s*\n\s*/g, ' '))];
    const counterExample = { type: 'counter-example' as const, code, before, not };
    this.learned.counterExamples.push(counterExample);
    return counterExample;
  }

  private recall(errors: readonly ErrorSite[]): void {
    const { job, context } = this.step;
    const codes = new Set(errors.map(({ code }) => code).filter((code) => !this.askedCodes.has(code)));
    if (job.instincts === false || codes.size === 0) return;
    const found = useLearning(this.step, (paths) => recallRules(paths, codes));
    for (const fault of this.askedCodes.size === 0 ? (found?.faults ?? []) : []) context.logger.warn(fault);
    for (const code of codes) this.askedCodes.add(code);
    // One with no code is found for each.
    const isNew = (rule: Rule) => rule.code !== undefined || this.listInstincts(rule).length === 0;
    this.recalled.push(
      ...(found?.rules ?? []).filter(({ rule }) => isNew(rule) && !isAhead(rule, errors, this.step)),
    );
  }

  private share(): void {
    const { rules, counterExamples } = this.learned;
    replaceFile(
      join(this.folder, this.ownName),
      JSON.stringify({ version: VERSION, rules, counterExamples }),
      {
        durable: false,
      },
    );
  }

  private readOthers(): Learned[] {
    const names = listFolder(this.folder).filter((name) => name !== this.ownName && name.endsWith('.json'));
    return names.flatMap((name) => {
      const text = readIfThere(join(this.folder, name));
      // It is not synced, so a power cut can leave it cut short.
      if (!text?.endsWith('}')) return [];
      const { version, ...learned } = JSON.parse(text) as Learned & { version: number };
      checkVersion(version, VERSION, name);
      return learned;
    });
  }

  /** In the outermost run, which all projects of one command share. */
  private get folder(): string {
    const { place, context } = this.step;
    return join(runFolder(place.stateDir, context.runId.replace(/\..*/, '')), 'rules');
  }

  private get ownName(): string {
    const { runId, taskId } = this.step.context;
    return `${fileNameOf(`${runId} ${taskId}`)}.json`;
  }
}

/** A rule from an upgrade is wrong for a workspace that still has the old major version. */
function isAhead({ upgrades = [] }: Rule, errors: readonly ErrorSite[], { workspace }: RepairStep): boolean {
  const from = errors.find(({ path }) => path)?.path ?? 'package.json';
  const majorOf = (version: string) => Number.parseInt(version);
  const gaps = upgrades.flatMap((upgrade) => {
    const [name = '', , , to = ''] = upgrade.split(' ');
    const installed = findInstalled(name, from, workspace);
    return installed ? majorOf(to) - majorOf(installed.version) : [];
  });
  return gaps.length > 0 && gaps.every((gap) => gap > 0);
}
