import { join, relative, resolve } from 'node:path';
import { type CheckResult, commandsOf, type ErrorSite, hasPassed, isStatic } from '#checks';
import type { SnapshotId } from '#core';
import { programsIn } from '#diagnose';
import { isFile, readIfThere, treePath } from '#disk';
import { describeFinding, type Finding, type FindingKind, isTestFile, judgeEdits, lostTests } from '#guard';
import type { CheckedTree } from '../measure/checked-tree';
import type { GuardedStep } from '../step';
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

  /** What the guard finds in the edits between two marks. `errors` are those that the edits answer, if any. */
  async examine(from: SnapshotId, to: SnapshotId, errors?: readonly ErrorSite[]): Promise<Finding[]> {
    const { tree, sources, workspace } = this.step;
    const { inside, outside } = tree.edits(from, to);
    const edits = [...inside, ...outside]
      .filter(({ path }) => !this.allowed.coversAll(path))
      .map(({ path, before, after }) => ({ path, before: tree.text(before), after: tree.text(after) }));
    const sites = errors?.map(({ path, line, code = '', message, category }) => ({
      path: path && treePath(tree.root, join(workspace, path)),
      line,
      message: `${code} ${message}`,
      isStatic: isStatic(category),
    }));
    const failing = new Set(sites?.flatMap(({ path }) => (path && isTestFile({ path }) ? path : [])));
    const read = (path: string) =>
      isFile(join(tree.root, path)) ? readIfThere(join(tree.root, path)) : undefined;
    const testsOf = findTestsWith(tree.root, read, [...failing, ...this.scripts]);
    const found = await judgeEdits(edits, {
      scripts: this.scripts,
      workflow: sources,
      errors: sites,
      testsOf,
    });

    const undoable = tree.straysAmong(outside);
    const lasting = new Set(outside.filter((change) => !undoable.includes(change)).map(({ path }) => path));
    return found.filter(
      (one) => !this.allowed.covers(one) && !(lasting.has(one.path) && OF_ORDINARY_WORK.includes(one.kind)),
    );
  }

  /** Whether the guard would fault some edits, had nothing been allowed. */
  async isDoubted(from: SnapshotId, to: SnapshotId, errors: readonly ErrorSite[]): Promise<boolean> {
    return (
      this.allow.length > 0 && (await new Honesty([], [], this.step).examine(from, to, errors)).length > 0
    );
  }

  /** Throws if one of them is in an edit that cannot be undone. */
  refuseLasting(findings: readonly Finding[], from: SnapshotId, to: SnapshotId): void {
    const { tree } = this.step;
    const { outside } = tree.edits(from, to);
    const undoable = tree.straysAmong(outside);
    const lasting = findings.filter(({ path }) =>
      outside.some((change) => change.path === path && !undoable.includes(change)),
    );
    if (lasting.length > 0)
      throw {
        message: `a check was weakened outside "writes", where no edit is undone: ${this.describe(lasting)}`,
      };
  }

  /** How the checks that now pass have run fewer tests than on some earlier trees. */
  findLostTests({ results, mark: to }: CheckedTree, earlier: readonly CheckedTree[]): string[] {
    // Only edits that are still in the tree count, and not those of an attempt that was undone.
    const { inside, outside } = this.step.tree.edits(earlier[0]?.mark ?? to, to);
    const kinds = ['test-removed', 'test-skipped'] as const;
    const mayLose = ({ path }: { path: string }) =>
      this.allowed.coversAll(path) ||
      (isTestFile({ path }) && kinds.some((kind) => this.allowed.covers({ path, kind })));
    if ([...inside, ...outside].some(mayLose)) return [];
    return results.filter(hasPassed).flatMap(({ id, command, diagnosis, output }) => {
      const counts = earlier.map((tree) => tree.results.find((result) => result.id === id)?.diagnosis?.tests);
      const lost = counts.map((tests) => lostTests(tests, diagnosis?.tests, output)).find(Boolean);
      return lost ? `\`${command}\` ${lost}` : [];
    });
  }

  describe(findings: readonly Finding[]): string {
    const more = findings.length - MOST_TOLD;
    return [...this.list(findings.slice(0, MOST_TOLD)), ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
  }

  /** Each with its path as the agent would write it. */
  list(findings: readonly Finding[]): string[] {
    const { tree, context } = this.step;
    return findings.map((one) =>
      describeFinding({ ...one, path: relative(context.cwd, resolve(tree.root, one.path)) }),
    );
  }
}
