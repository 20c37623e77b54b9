// What the guard is told about the surroundings of some edits.
import { join, resolve } from 'node:path';
import { type CheckResult, hasFailed, importedBy, isStatic, listErrorsOf } from '#checks';
import { readSaved, treePath } from '#disk';
import { type FileEdit, isTestFile, type Scene } from '#guard';
import { isGenerated } from '../generated/marks';
import type { GuardedStep } from '../state/step';
import { toTreePath } from '../state/workspace';
import { findTestsWith } from './related-tests';
import { matchTestSupport } from './test-support';

const TEST_IN_OUTPUT = /(?<![\w./@-])[\w./@-]+\.(?:test|spec)\.[cm]?[jt]sx?(?=:\d)/g;

/** What is known of the repair that some edits are part of. */
export interface Occasion extends Pick<Scene, 'regenerated' | 'snapshots' | 'renames'> {
  /** How the checks did before them. */
  results: CheckResult[];
}

export function describeScene(
  edits: readonly FileEdit[],
  checks: Required<Pick<Scene, 'commands' | 'scripts'>>,
  occasion: Occasion | undefined,
  step: GuardedStep,
): Scene {
  const { root } = step.tree;
  const read = (path: string) => (path.startsWith('..') ? undefined : readSaved(join(root, path)));
  const always = { ...checks, read, workflow: step.sources };
  if (!occasion) return { ...always, testsOf: findTestsWith(root, read, checks.scripts) };

  const { results, ...known } = occasion;
  const errors = listErrorsOf({ results }).map(({ path, line, code = '', message, category }) => ({
    path: path && toTreePath(path, step),
    line,
    message: `${code} ${message}`,
    isStatic: isStatic(category),
  }));
  const withErrors = errors.flatMap(({ path }) => (path && isTestFile({ path }) ? path : []));
  const failing = [...new Set([...withErrors, ...listNamedTests(results, root)])];
  const hidesTests = results.some(mayHideTests);
  const mayAnswerTests = hidesTests || errors.some((error) => !error.isStatic);
  const isByHand = ({ path, before, after }: FileEdit) =>
    before !== undefined &&
    after !== undefined &&
    !known.regenerated?.includes(path) &&
    isGenerated(path, step, before);
  return {
    ...always,
    ...known,
    errors,
    mayHideTests: hidesTests,
    // A migration answers no error, and runs its own generators.
    generated: errors.length > 0 ? edits.filter(isByHand).map(({ path }) => path) : [],
    libraries: listLibraries(checks.scripts, root),
    isOnlyForTests: mayAnswerTests ? matchTestSupport(root, read, failing) : undefined,
    testsOf: findTestsWith(root, read, [...failing, ...checks.scripts]),
  };
}

/** An assertion that fails in a helper has the helper as its place, so only the output names its test. */
function listNamedTests(results: readonly CheckResult[], root: string): string[] {
  return results
    .filter(hasFailed)
    .flatMap(({ output, cwd }) =>
      [...new Set(output.match(TEST_IN_OUTPUT))].map((file) => resolve(cwd, file)),
    )
    .flatMap((file) => treePath(root, file) ?? []);
}

/** What a script in a folder of tools imports from that folder. */
function listLibraries(scripts: readonly string[], root: string): string[] {
  return scripts.flatMap((script) => {
    const [folder] = /^(?:.*\/)?(?:tools|scripts)\//.exec(script) ?? [];
    const imported = folder ? importedBy([join(root, script)]) : [];
    return imported
      .flatMap((file) => treePath(root, file) ?? [])
      .filter((path) => path.startsWith(String(folder)));
  });
}

/** As `tsc && jest` does, or a test tool that checks types first. */
function mayHideTests({ status, diagnosis }: CheckResult): boolean {
  return (
    status === 'blocked' || (status === 'failed' && (!diagnosis?.complete || diagnosis.tests !== undefined))
  );
}
