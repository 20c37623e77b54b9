// The rules that a repair may use: those of the instincts, and those that any project of this run has learned.
import { join } from 'node:path';
import { type ErrorSite, findInstalled } from '#checks';
import { scrubberFor } from '#core';
import { checkVersion, fileNameOf, listFolder, readIfThere, replaceFile, runFolder } from '#disk';
import { type CounterExample, generalise, identityOf, mergeEqual, recallRules, type Rule } from '#learning';
import { guarded } from '#observe';
import type { RepairStep } from '../step';

const VERSION = 1;
const LONGEST_COUNTER_EXAMPLE = 200;

/** It is JSON. */
export interface Learned {
  rules: Rule[];
  counterExamples: CounterExample[];
}

export class RuleBook {
  private readonly recalled: { rule: Rule; instinct: string }[] = [];
  private readonly askedCodes = new Set<string | undefined>();

  constructor(
    private readonly learned: Learned,
    private readonly step: RepairStep,
  ) {}

  rulesFor(errors: readonly ErrorSite[]): Rule[] {
    this.recall(errors);
    const all = [this.learned, ...this.readOthers()];
    const own = mergeEqual([...this.recalled.map(({ rule }) => rule), ...all.flatMap(({ rules }) => rules)]);
    const counterExamples = all.flatMap((one) => one.counterExamples);
    return [...own, ...generalise(own)].map((rule) => {
      const not = counterExamples
        .filter(({ code, before }) => code === rule.code && before === rule.before)
        .flatMap((one) => one.not);
      return { ...rule, not: [...rule.not, ...not] };
    });
  }

  /** The instincts that have this very rule. */
  instinctsOf(rule: Rule): string[] {
    const own = this.recalled.filter((one) => identityOf(one.rule) === identityOf(rule));
    return [...new Set(own.map(({ instinct }) => instinct))];
  }

  add(rules: readonly Rule[]): void {
    const { context } = this.step;
    const clean = scrubberFor(context.env, context.inputs);
    const harmless = rules.filter((rule) => JSON.stringify(clean.value(rule)) === JSON.stringify(rule));
    this.learned.rules = mergeEqual([...this.learned.rules, ...harmless]);
    this.share();
  }

  /** Gives the counter-example, unless the code is too long to be met again. */
  refute({ code, before }: Rule, matched: string): CounterExample | undefined {
    const { context } = this.step;
    if (matched.length > LONGEST_COUNTER_EXAMPLE) return undefined;
    const not = [scrubberFor(context.env, context.inputs).text(matched.replace(/\s*\n\s*/g, ' '))];
    const counterExample = { type: 'counter-example' as const, code, before, not };
    this.learned.counterExamples.push(counterExample);
    return counterExample;
  }

  private recall(errors: readonly ErrorSite[]): void {
    const { job, place, context } = this.step;
    const codes = new Set(errors.map(({ code }) => code).filter((code) => !this.askedCodes.has(code)));
    if (job.instincts === false || codes.size === 0) return;
    const found = guarded(place, 'workflow', (paths) => recallRules(paths, codes));
    for (const fault of this.askedCodes.size === 0 ? (found?.faults ?? []) : []) context.logger.warn(fault);
    for (const code of codes) this.askedCodes.add(code);
    // One with no code is found for each.
    const isNew = (one: { rule: Rule }) =>
      one.rule.code !== undefined || this.instinctsOf(one.rule).length === 0;
    this.recalled.push(
      ...(found?.rules ?? []).filter((one) => isNew(one) && !isAhead(one.rule, errors, this.step)),
    );
  }

  private share(): void {
    replaceFile(join(this.folder, this.ownName), JSON.stringify({ version: VERSION, ...this.learned }), {
      durable: false,
    });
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
