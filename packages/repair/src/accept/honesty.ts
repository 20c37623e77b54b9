import { relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type CheckedTree, type CheckResult, commandsOf, hasPassed } from '#checks';
import { type Change, listFiles } from '#core';
import { programsIn } from '#diagnose';
import { CONFIG_FILE, treePath } from '#disk';
import { describeFinding, type Finding, type FindingKind, isTestFile, judgeEdits, lostTests } from '#guard';
import { getLatest, listDoubts } from '../state/queries';
import type { RepairState } from '../state/state';
import type { GuardedStep } from '../state/step';
import { type Allow, Allowances, readStandingAllow } from './allow';
import { describeScene, type Occasion } from './scene';

/** A person who types elsewhere in the tree does these all the time. */
const OF_ORDINARY_WORK: FindingKind[] = ['cast', 'type-escape', 'code-removed', 'special-case'];
const MOST_TOLD = 8;

/** Tells whether edits make the checks pass by asking less. */
export class Honesty {
  private readonly commands: { command: string; folder: string }[];
  private readonly scripts: string[];
  private allowances?: Allowances;

  constructor(
    checks: readonly Pick<CheckResult, 'command' | 'cwd' | 'task'>[],
    private readonly allow: readonly Allow[],
    private readonly step: GuardedStep,
  ) {
    const { root } = step.tree;
    const commands = checks.flatMap((check) => commandsOf(check, step));
    this.commands = commands.map(({ command, folder }) => ({
      command,
      folder: treePath(root, folder) || '.',
    }));
    this.scripts = commands
      .flatMap(({ command, folder }) => programsIn(command, folder))
      .flatMap((file) => treePath(root, file) ?? []);
  }

  /** The task's own list, and the team's. */
  get allowed(): Allowances {
    if (this.allowances) return this.allowances;
    const { tree, workspace, job, place, config, context } = this.step;
    const standing = readStandingAllow(place, job.base);
    if (standing.fault) context.logger.warn(standing.fault);
    else if (config.allow?.some((given) => !standing.allow.some((known) => isDeepStrictEqual(known, given))))
      context.logger.warn(
        `Not all of "allow" in ${CONFIG_FILE} is on the base branch yet, and only that counts.`,
      );
    const folder = treePath(tree.root, resolve(workspace, job.folder)) ?? '';
    return (this.allowances = new Allowances({ allow: this.allow, folder }, standing));
  }

  /** What the guard finds in some changes. */
  async examine(changes: readonly Change[], occasion?: Occasion): Promise<Finding[]> {
    const files = changes.filter(({ path }) => !this.allowed.coversAll(path));
    return (await this.judge(files, occasion)).filter((finding) => !this.allowed.covers(finding));
  }

  /** The same for changes that may well be the user's. */
  async examineOthers(changes: readonly Change[]): Promise<Finding[]> {
    const findings = await this.examine(changes);
    return findings.filter(({ kind }) => !OF_ORDINARY_WORK.includes(kind));
  }

  /** The files that the guard would fault, had nothing been allowed. */
  async listAllowedDoubts(changes: readonly Change[], occasion: Occasion): Promise<string[]> {
    const findings = this.allowed.isEmpty ? [] : await this.judge(changes, occasion);
    return findings.map(({ path }) => path);
  }

  /** How the checks that pass have run fewer tests than at first, or than last. `edited` are the repair's paths. */
  findLostTests(after: CheckedTree, state: RepairState, edited: readonly string[]): string[] {
    const earlier = [state.stages[0].checked, getLatest(state).checked];
    const kinds = ['test-removed', 'test-skipped'] as const;
    const mayLose = ({ path }: Change) => {
      if (this.allowed.coversAll(path)) return true;
      if (!isTestFile({ path })) return false;
      if (listDoubts(state).some((doubt) => doubt.kind === 'test-removed' && doubt.path === path))
        return true;
      const isUsers = this.step.tree.namesEdits && !edited.includes(path);
      return isUsers || kinds.some((kind) => this.allowed.covers({ path, kind }));
    };
    if (this.step.tree.changes(state.firstMark, after.mark).some(mayLose)) return [];
    return after.results.filter(hasPassed).flatMap(({ id, command, diagnosis, output }) => {
      const counts = earlier.map(
        ({ results }) => results.find((result) => result.id === id)?.diagnosis?.tests,
      );
      const lost = counts.map((tests) => lostTests(tests, diagnosis?.tests, output)).find(Boolean);
      return lost ? `\`${command}\` ${lost}` : [];
    });
  }

  private async judge(changes: readonly Change[], occasion?: Occasion): Promise<Finding[]> {
    const { step, commands, scripts } = this;
    const { tree } = step;
    const edits = changes
      .filter((change) => listFiles([change]).length > 0)
      .map(({ path, before, after }) => ({
        path,
        before: tree.text(before),
        after: tree.text(after),
      }));
    return edits.length > 0
      ? judgeEdits(edits, describeScene(edits, { commands, scripts }, occasion, step))
      : [];
  }
}

/** With its path as the agent would write it. */
export function localize(finding: Finding, { tree, context }: GuardedStep): Finding {
  return { ...finding, path: relative(context.cwd, resolve(tree.root, finding.path)) };
}

export function listFindings(findings: readonly Finding[], step: GuardedStep): string[] {
  return findings.map((finding) => describeFinding(localize(finding, step)));
}

export function describeFindings(findings: readonly Finding[], step: GuardedStep): string {
  const untold = findings.length - MOST_TOLD;
  return [
    ...listFindings(findings.slice(0, MOST_TOLD), step),
    ...(untold > 0 ? [`and ${untold} more`] : []),
  ].join('; ');
}
