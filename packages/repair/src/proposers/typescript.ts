// The code fixes of the workspace's own TypeScript.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { Scope } from '#core';
import type { Proposer, Repair } from '../state/proposal';
import { toTreePath } from '../state/workspace';
import { collectEdits } from './collect-edits';
import { watchNewFailures } from './untried';

const NAME = "TypeScript's code fixes";

/** By error, TypeScript's own name for a fix that has only one right answer and changes no behaviour. */
const SAFE_FIXES = new Map<string | undefined, string>([
  ['TS4114', 'fixAddOverrideModifier'],
  ['TS4115', 'fixAddOverrideModifier'],
  ['TS4116', 'fixAddOverrideModifier'],
  ['TS1484', 'convertToTypeOnlyImport'],
  ['TS1485', 'convertToTypeOnlyImport'],
  ['TS1205', 'convertToTypeOnlyExport'],
  ['TS4111', 'fixNoPropertyAccessFromIndexSignature'],
]);

export function proposeCodeFixes({ state, step, settings }: Repair): Proposer {
  const writes = new Scope(step.writes);
  const isFixable = ({ code, path }: ErrorSite) =>
    SAFE_FIXES.has(code) && path !== undefined && writes.contains(toTreePath(path, step));
  const listNewFailures = watchNewFailures(state, isFixable);
  return async () => {
    const failures = settings.fixers === undefined ? listNewFailures() : [];
    const addressed = failures.flatMap(({ errors }) => errors.filter(isFixable));
    if (addressed.length === 0) return undefined;

    const input = [
      ...new Set(addressed.map(({ code, path }) => `${SAFE_FIXES.get(code)} ${code} ${path}`)),
    ].join('\n');
    const { result, ...edits } = await collectEdits(step, ({ context, workspace }) => {
      const options = { label: NAME, input, cwd: workspace, reject: false };
      return context.run([process.execPath, join(__dirname, 'apply-code-fixes.js')], options);
    });
    return edits.changes.length > 0 ? { ...edits, by: NAME, editor: 'fixer', addressed } : undefined;
  };
}
