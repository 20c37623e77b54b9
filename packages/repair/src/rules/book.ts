// The rules that a repair may use: its own, those of the instincts, and those of this run's projects that have succeeded.
import { join } from 'node:path';
import { type ErrorSite, findInstalled } from '#checks';
import { checkVersion, fileNameOf, listFolder, readIfThere, replaceFile, runFolder } from '#disk';
import { type RecalledRule, recallRules } from '#learning';
import {
  firstLineOf,
  generalise,
  identityOf,
  isClosed,
  isSameEdit,
  mergeEqual,
  restsOnGuess,
  type Rule,
} from '#rules';
import type { Experience } from '../state/state';
import type { RepairStep } from '../state/step';
import { useLearning } from '../state/workspace';
import { suitsRules } from './sites';

const VERSION = 1;

type KnownRule = Pick<RecalledRule, 'rule' | 'trust'> & Partial<RecalledRule>;

export class RuleBook {
  private readonly recalled: KnownRule[] = [];
  private readonly askedCodes = new Set<string | undefined>();
  private shared?: KnownRule[];
  private holders = new WeakMap<Rule, KnownRule[]>();

  constructor(
    private readonly experience: Experience,
    private readonly step: RepairStep,
  ) {}

  findRules(errors: readonly ErrorSite[]): Rule[] {
    if (!errors.some(suitsRules)) return [];
    this.recall(errors);
    this.shared ??= readShared(this.step);
    const stored = [...this.recalled, ...this.shared].map(({ rule }) => rule);
    // The repair's own rules have been generalised against their examples, which is stricter.
    const known = mergeEqual([...stored, ...generalise(mergeEqual(stored)), ...this.experience.rules]);
    const withdrawn = [...this.experience.withdrawn, ...stored.filter(({ isWithdrawn }) => isWithdrawn)];
    return known.filter((rule) => !withdrawn.some((edit) => isSameEdit(edit, rule)));
  }

  mayNeedNoReader(rule: Rule): boolean {
    return !!rule.isStated || this.listHolders(rule).length > 0;
  }

  /** Whether a rule's edit at a site is only a draft. */
  needsReader(rule: Rule, site: ErrorSite): boolean {
    const holders = this.listHolders(rule);
    if (rule.isStated || holders.some(({ trust }) => trust === 'approved')) return false;
    const tested = holders.filter(({ trust }) => trust === 'tested');
    if (tested.length === 0 || !isClosed(rule)) return true;
    const isGuess = rule.examples !== undefined && restsOnGuess(rule);
    return isGuess && !tested.some(({ message }) => message === firstLineOf(site.message));
  }

  /** The instincts that have this very rule. */
  listInstincts(rule: Rule): string[] {
    return [...new Set(this.listHolders(rule).flatMap(({ instinct }) => instinct ?? []))];
  }

  private listHolders(rule: Rule): KnownRule[] {
    const holders =
      this.holders.get(rule) ??
      [...this.recalled, ...(this.shared ?? [])].filter(
        (known) => identityOf(known.rule) === identityOf(rule),
      );
    this.holders.set(rule, holders);
    return holders;
  }

  private recall(errors: readonly ErrorSite[]): void {
    const { job, context } = this.step;
    const codes = new Set(errors.map(({ code }) => code).filter((code) => !this.askedCodes.has(code)));
    if (job.instincts === false || codes.size === 0) return;
    const found = useLearning(this.step, (paths) => recallRules(paths, codes));
    const isFirst = this.askedCodes.size === 0;
    for (const fault of isFirst ? (found?.faults ?? []) : []) context.logger.warn(fault);
    for (const code of codes) this.askedCodes.add(code);
    // One with no code is found for each.
    const fresh = (found?.rules ?? []).filter(({ rule }) => isFirst || rule.code !== undefined);
    this.recalled.push(...fresh.filter(({ rule }) => !isAhead(rule, errors, this.step)));
    this.holders = new WeakMap();
  }
}

/** A repair's rules that have stood serve the other projects of its command, as stored ones would. */
export function shareRules(rules: readonly Rule[], step: RepairStep): void {
  if (rules.length === 0) return;
  const { runId, taskId } = step.context;
  const file = join(findFolder(step), `${fileNameOf(`${runId} ${taskId}`)}.json`);
  replaceFile(file, JSON.stringify({ version: VERSION, rules }), { durable: false });
}

function readShared(step: RepairStep): KnownRule[] {
  const folder = findFolder(step);
  return listFolder(folder).flatMap((name) => {
    const text = name.endsWith('.json') ? readIfThere(join(folder, name)) : undefined;
    // It is not synced, so a power cut can leave it cut short.
    if (!text?.endsWith('}')) return [];
    const { version, rules } = JSON.parse(text) as { version: number; rules: Rule[] };
    checkVersion(version, VERSION, name);
    return rules.map((rule): KnownRule => ({ rule, trust: rule.isTested ? 'tested' : 'doubted' }));
  });
}

/** In the outermost run, which all projects of one command share. */
function findFolder({ place, context }: RepairStep): string {
  return join(runFolder(place.stateDir, context.runId.replace(/\..*/, '')), 'rules');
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
