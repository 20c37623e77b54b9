// The code fixes of the workspace's own TypeScript.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { type Change, Scope } from '#core';
import { canWriteBack, groupBy } from '#disk';
import { AWAIT_CODES, type FixRequest } from '#types';
import { isGenerated } from '../generated/marks';
import type { Proposer, Repair } from '../state/proposal';
import type { RepairStep } from '../state/step';
import { toTreePath } from '../state/workspace';
import { fixImports, hasImportFix } from './import-fixes';
import { watchNewFailures } from './untried';

const NAME = "TypeScript's code fixes";

/** By error, TypeScript's own name for a fix that has only one right answer and changes no behaviour. */
const SAFE_FIXES = new Map([
  [4114, 'fixAddOverrideModifier'],
  [4115, 'fixAddOverrideModifier'],
  [4116, 'fixAddOverrideModifier'],
  [1484, 'convertToTypeOnlyImport'],
  [1485, 'convertToTypeOnlyImport'],
  [1205, 'convertToTypeOnlyExport'],
  [4111, 'fixNoPropertyAccessFromIndexSignature'],
]);

/** Most errors with one of `AWAIT_CODES` are not worth the start of a compiler. */
const ABOUT_PROMISE = /Promise|Did you forget to use 'await'/;

interface Site {
  error: ErrorSite;
  /** From the tree's root. */
  path: string;
  /** Absent if the fix is one of our own. */
  fix?: FixRequest;
}

export function proposeCodeFixes({ state, step, settings }: Repair): Proposer {
  const writes = new Scope(step.writes);
  const findSite = (error: ErrorSite): Site | undefined => {
    const fix = chooseFix(error);
    if ((!fix && !hasImportFix(error)) || error.path === undefined) return undefined;
    const path = toTreePath(error.path, step);
    return writes.contains(path) && !isGenerated(path, step) ? { error, path, fix } : undefined;
  };
  const listNewFailures = watchNewFailures(state, (error) => findSite(error) !== undefined);
  return async () => {
    const failures = settings.fixers === undefined ? listNewFailures() : [];
    const sites = failures.flatMap(({ errors }) => errors).flatMap((error) => findSite(error) ?? []);
    if (sites.length === 0) return undefined;

    const changes = await fixFiles(sites, step);
    if (changes.length === 0) return undefined;
    const changedPaths = new Set(changes.map(({ path }) => path));
    const addressed = sites.filter(({ path }) => changedPaths.has(path)).map(({ error }) => error);
    return { changes, by: NAME, editor: 'fixer', addressed };
  };
}

function chooseFix(error: ErrorSite): FixRequest | undefined {
  const code = Number(/^TS(\d+)$/.exec(error.code ?? '')?.[1]);
  if (AWAIT_CODES.has(code) && ABOUT_PROMISE.test(error.message)) return { name: 'addMissingAwait', code };
  const name = SAFE_FIXES.get(code);
  return name === undefined ? undefined : { name, code };
}

async function fixFiles(sites: Site[], { tree, round, context }: RepairStep): Promise<Change[]> {
  const mark = tree.takeSnapshot();
  const fixed = [];
  for (const [path, sitesOfFile] of groupBy(sites, (site) => site.path)) {
    const before = tree.entryAt(mark, path);
    const original = before?.type === 'file' ? tree.text(before) : undefined;
    if (original === undefined || !canWriteBack(original)) continue;

    const file = join(tree.root, path);
    const imported = fixImports(
      file,
      original,
      sitesOfFile.map(({ error }) => error),
    );
    const fixes = sitesOfFile.flatMap(({ fix }) => fix ?? []);
    const text =
      (fixes.length > 0 && (await round.types.applyFixes({ path: file, text: imported }, fixes))) || imported;
    context.signal.throwIfAborted();
    if (text !== original) fixed.push({ path, before, text });
  }
  return tree.rewrite(fixed);
}
