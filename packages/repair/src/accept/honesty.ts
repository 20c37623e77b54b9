import { join, relative, resolve } from 'node:path';
import { type CheckedTree, type CheckResult, commandsOf, type ErrorSite, hasPassed, isStatic } from '#checks';
import { type Change, listFiles } from '#core';
import { programsIn } from '#diagnose';
import { readIfFile, treePath } from '#disk';
import { describeFinding, type Finding, type FindingKind, isTestFile, judgeEdits, lostTests } from '#guard';
import { getLatest, type RepairState } from '../state/state';
import type { GuardedStep } from '../state/step';
import { toTreePath } from '../state/workspace';
import { type Allow, Allowances } from './allow';
import { findTestsWith } from './related-tests';

/** A person who types elsewhere in the tree does these all the time. */
const OF_ORDINARY_WORK: FindingKind[] = ['cast', 'type-escape', 'code-removed', 'special-case'];
const MOST_TOLD = 8;

/** Tells whether edits make the checks pass by asking less. */
export class Honesty {
  readonly allowed: Allowances;
  private readonly scripts: string[];

  constructor(
    checks: readonly Pick<CheckResult, 'command' | 'cwd' | 'task'>[],
    private readonly allow: readonly Allow[],
    private readonly step: GuardedStep,
  ) {
    const { tree, workspace, job } = step;
    this.allowed = new Allowances(allow, treePath(tree.root, resolve(workspace, job.folder)) ?? '');
    this.scripts = checks
      .flatMap((check) => commandsOf(check, step))
      .flatMap(({ command, folder }) => programsIn(command, folder))
      .flatMap((file) => treePath(tree.root, file) ?? []);
  }

  /** What the guard finds in some changes. `errors` are those that they answer, if any. */
  async examine(changes: readonly Change[], errors?: readonly ErrorSite[]): Promise<Finding[]> {
    const { tree, sources } = this.step;
    const edits = changes
      .filter((change) => listFiles([change]).length > 0 && !this.allowed.coversAll(change.path))
      .map(({ path, before, after }) => ({ path, before: tree.text(before), after: tree.text(after) }));
    if (edits.length === 0) return [];
    const sites = errors?.map(({ path, line, code = '', message, category }) => ({
      path: path && toTreePath(path, this.step),
      line,
      message: `${code} ${message}`,
      isStatic: isStatic(category),
    }));
    const failing = new Set(sites?.flatMap(({ path }) => (path && isTestFile({ path }) ? path : [])));
    const read = (path: string) => readIfFile(join(tree.root, path));
    const testsOf = findTestsWith(tree.root, read, [...failing, ...this.scripts]);
    const findings = await judgeEdits(edits, {
      scripts: this.scripts,
      workflow: sources,
      errors: sites,
      testsOf,
    });
    return findings.filter((finding) => !this.allowed.covers(finding));
  }

  /** The same for changes that may well be the user's. */
  async examineOthers(changes: readonly Change[]): Promise<Finding[]> {
    const findings = await this.examine(changes);
    return findings.filter(({ kind }) => !OF_ORDINARY_WORK.includes(kind));
  }

  /** Whether the guard would fault some changes, had nothing been allowed. */
  async isDoubted(changes: readonly Change[], errors: readonly ErrorSite[]): Promise<boolean> {
    return (
      this.allow.length > 0 && (await new Honesty([], [], this.step).examine(changes, errors)).length > 0
    );
  }

  /** How the checks that pass have run fewer tests than at first, or than last. `edited` are the repair's paths. */
  findLostTests(after: CheckedTree, state: RepairState, edited: readonly string[]): string[] {
    const earlier = [state.stages[0].checked, getLatest(state).checked];
    const kinds = ['test-removed', 'test-skipped'] as const;
    const mayLose = ({ path }: Change) => {
      if (this.allowed.coversAll(path)) return true;
      if (!isTestFile({ path })) return false;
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
}

/** Each with its path as the agent would write it. */
export function listFindings(findings: readonly Finding[], { tree, context }: GuardedStep): string[] {
  return findings.map((finding) =>
    describeFinding({ ...finding, path: relative(context.cwd, resolve(tree.root, finding.path)) }),
  );
}

export function describeFindings(findings: readonly Finding[], step: GuardedStep): string {
  const untold = findings.length - MOST_TOLD;
  return [
    ...listFindings(findings.slice(0, MOST_TOLD), step),
    ...(untold > 0 ? [`and ${untold} more`] : []),
  ].join('; ');
}
